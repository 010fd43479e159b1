//! Tests of the real binary, with real compilers.

mod authoring;
mod bundled;
mod declared;
mod drivers;
mod folders;
mod functions;
mod gate;
mod languages;
mod output;
mod processes;
mod sandbox;
mod settings;
mod stress;
