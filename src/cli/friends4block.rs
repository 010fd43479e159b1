//! `judge friends4block`: the bundled solver as a stdin program.

use std::path::Path;

use crate::base::files;
use crate::base::units::MIB;
use crate::base::{Error, Result, Status};
use crate::friends4block;
use crate::report::Console;

#[derive(Clone, Copy, clap::Subcommand)]
pub(super) enum Action {
    /// Print how many blocks vanish
    Solve,
    /// Draw the board round by round
    Explain,
}

pub(super) fn play(action: Action, console: &Console) -> Result<Status> {
    let stdin = Path::new("stdin");
    let bytes = files::clean(files::read_stream(std::io::stdin(), stdin, MIB)?)?.to_vec()?;
    let board = friends4block::parse(&String::from_utf8_lossy(&bytes)).map_err(|error| {
        Error::new(error.to_string(), "a board is `m n`, then m rows of n capital letters")
            .at(stdin)
    })?;
    console.print(&match action {
        Action::Solve => format!("{}\n", board.play()),
        Action::Explain => friends4block::explain(board),
    });
    Ok(Status::Passed)
}
