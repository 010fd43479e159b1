//! The first release, whose speed is the baseline.

use std::path::{Path, PathBuf};

use crate::measure::Bench;

pub const RELEASE: &str = "abb46da";

/// The path of its binary, as `cargo build --release` makes it. That is built once and kept in Cargo's
/// target folder, and needs git and the repository's history.
pub fn binary(bench: &Bench) -> PathBuf {
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("judge-{RELEASE}"));
    if !kept.exists() {
        let repository = shell_words::quote(env!("CARGO_MANIFEST_DIR"));
        bench.run(&format!("git clone -q {repository} release"), 0);
        bench.run(&format!("git -C release checkout -q {RELEASE}"), 0);
        bench.run("cargo build -q --release --locked --manifest-path release/Cargo.toml --target-dir release/target", 0);
        // Renamed into place, so that half a copy is never taken for the binary.
        let unfinished = kept.with_extension("unfinished");
        std::fs::copy(bench.path("release/target/release/judge"), &unfinished).unwrap();
        std::fs::rename(unfinished, &kept).unwrap();
        // A private working folder would hold copies of all this.
        std::fs::remove_dir_all(bench.path("release")).unwrap();
    }
    kept
}
