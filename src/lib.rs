//! A local online judge, and the solver of the problem that it ships with.
//!
//! The product is the `judge` command. The library exports only its entry point and
//! [`friends4block`], because whatever is public is kept for good.

#![deny(unsafe_code)]

mod author;
mod class;
mod cli;
mod compare;
mod config;
mod engine;
mod exec;
mod files;
pub mod friends4block;
mod generate;
mod grader;
mod model;
mod program;
mod report;
mod run;
mod schema;
mod score;
mod statement;
mod stress;
mod suite;
mod verify;

pub use cli::main;
