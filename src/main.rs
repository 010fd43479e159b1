//! The `judge` binary.

fn main() -> std::process::ExitCode {
    casejudge::main()
}
