//! What the sites run, in C++, Go, Rust and Swift.
