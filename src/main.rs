//! The `judge` binary: the library's command line, with the files of the bundled problem.

use casejudge::BundledProblem;
use include_dir::include_dir;

static FRIENDS_4_BLOCK: BundledProblem = BundledProblem {
    settings: include_str!("../judge.toml"),
    folders: &[
        ("cases", include_dir!("$CARGO_MANIFEST_DIR/cases")),
        ("examples/right", include_dir!("$CARGO_MANIFEST_DIR/examples/right")),
        ("examples/wrong", include_dir!("$CARGO_MANIFEST_DIR/examples/wrong")),
    ],
};

fn main() -> std::process::ExitCode {
    casejudge::main(&FRIENDS_4_BLOCK)
}
