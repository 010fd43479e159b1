//! Measures the judge against its speed and memory targets, beside its baselines in the same run.
//!
//! `cargo bench` runs every part, and `cargo bench -- NAME...` some. docs/performance.md has the figures.

mod class;
mod drivers;
mod grading;
mod measure;
mod mutants;
mod package;
mod repository;
mod statement;
mod stress;
mod waiting;
mod warm;

use measure::Bench;

type Part = (&'static str, fn(&mut Bench));

const PARTS: &[Part] = &[
    ("spawn", grading::spawn),
    ("scale", grading::scale),
    ("output", grading::output),
    ("diff", grading::diff),
    ("cache", grading::cache),
    ("many", repository::many),
    ("baseline", repository::baseline),
    ("edit", waiting::edit),
    ("drivers", drivers::start_up),
    ("statement", statement::reading),
    ("draft", statement::drafting),
    ("rate", warm::rate),
    ("warm", warm::stdin_programs),
    ("finds", stress::finds),
    ("examples", stress::examples),
    ("flat", stress::flat_memory),
    ("mutants", mutants::against_single_runs),
    ("package", package::verify),
    ("archive", package::archive),
    ("sandbox", class::sandbox),
    ("class", class::marking),
];

fn main() -> std::process::ExitCode {
    // `cargo test --all-targets` runs this too, unoptimised and without the flag.
    if !std::env::args().any(|word| word == "--bench") {
        return std::process::ExitCode::SUCCESS;
    }
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    assert!(
        wanted.iter().all(|name| PARTS.iter().any(|part| part.0 == name)),
        "no such part: {wanted:?}"
    );
    let mut missed = 0;
    for (name, part) in
        PARTS.iter().filter(|part| wanted.is_empty() || wanted.iter().any(|name| name == part.0))
    {
        println!("{name}");
        let mut bench = Bench::new();
        part(&mut bench);
        missed += bench.missed;
    }
    u8::from(missed > 0).into()
}
