//! Tests of the real binary, with real compilers.

mod authoring;
mod bundled;
mod folders;
mod gate;
mod languages;
mod output;
mod processes;
mod sandbox;
mod settings;
