//! Tests of the real binary, with real compilers.

mod architecture;
mod authoring;
mod bundled;
mod checkers;
mod declared;
mod drivers;
mod edit_loop;
mod folders;
mod functions;
mod gate;
mod languages;
mod manual;
mod output;
mod packages;
mod page;
mod processes;
mod reports;
mod sandbox;
mod settings;
mod shards;
mod snapshots;
mod stress;
mod verify;
mod warm;
mod working_folder;
