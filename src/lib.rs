//! A local online judge, and the solver of the problem that it ships with.
//!
//! The product is the `judge` command. The library exports only its entry point and
//! [`friends4block`], because whatever is public is kept for good.

#![deny(unsafe_code)]

mod base;
mod cli;
mod commands;
mod exec;
pub mod friends4block;
mod grade;
mod inputs;
mod load;
mod report;
mod toolchain;

pub use cli::main;
pub use commands::author::BundledProblem;
