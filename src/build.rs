//! Links an unoptimised `judge` at a fixed address.
//!
//! Otherwise the loader patches some 100,000 addresses at each start, and `cargo run -- cases/` starts the
//! binary once for each case, as the bundled solver.

fn main() {
    println!("cargo::rerun-if-changed=src/build.rs");
    let variable = |name: &str| std::env::var(name).unwrap_or_default();
    if variable("OPT_LEVEL") == "0" && variable("TARGET").ends_with("-linux-gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
