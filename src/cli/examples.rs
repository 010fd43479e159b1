//! The examples at the end of each command's `--help`.

pub(super) const TOP: &str = "Examples:
  judge tests/ -s mine.cpp         grade a source file on a folder of cases; no settings needed
  judge statement.md -s mine.py    grade on the examples of a problem's statement
  judge .                          grade every problem of a repository
  judge stress --help              each command has examples of its own

Exit status: 0 all passed, 1 the solution failed, 2 the run can't be trusted.";

pub(super) const RUN: &str = "Examples:
  judge cases/                     grade the solution named in judge.toml
  judge tests/ -s mine.cpp -t 2    build a source file, and grade it with a limit of 2 s
  judge tests/ -c './a.out -x'     grade a command
  judge . --changed origin/main    grade the problems that a change can affect
  judge --report junit.xml         also write a report for CI

Exit status: 0 all passed, 1 the solution failed, 2 the run can't be trusted.";

pub(super) const STRESS: &str = "Examples:
  judge stress statement.md -s mine.py --reference brute.py    search within a statement's limits
  judge stress -s mine.py --save                               use judge.toml, and keep the find

Exit status: 0 nothing was found, 1 a failing input was found, 2 the search can't be trusted.";

pub(super) const TRY: &str = "Examples:
  judge try mine.cpp < input.txt            build it, and run it under the limits
  judge try mine.cpp --debug < input.txt    find the line at which it crashes

Exit status: 0 it ended well, 1 it crashed, passed a limit or doesn't build, 2 it couldn't be run.";

pub(super) const VERIFY: &str = "Examples:
  judge verify --report suite.html    check the solutions that [verify] in judge.toml lists
  judge verify package.zip            check an ICPC or Polygon package

Exit status: 0 everything holds, 1 something doesn't, 2 something couldn't be checked.";

pub(super) const CLASS: &str = "Example:
  judge class download.zip cases/ --report marks.csv --report class.html --feedback feedback/

Exit status: 0 if every submission was graded, whatever its score, and else 2.";

pub(super) const MERGE: &str = "Examples:
  judge merge shard-*.json --report junit.xml    join the shards of one run
  judge merge run.json --report run.html         show a saved run in another format";

pub(super) const ADD: &str = "Examples:
  judge add edge/empty < input.txt                 the reference gives the expected output
  judge add edge/one --input one.txt --expected 8  you give it";

pub(super) const BLESS: &str = "Examples:
  judge bless --reference brute.py    give each input without an expected file its answer
  judge bless --force                 after a change to the reference, rewrite those that differ";

pub(super) const GENERATE: &str = "Example:
  judge generate && judge verify    write the suite that judge.toml describes, then check it";

pub(super) const INIT: &str = "Examples:
  judge init                                   start an empty problem
  judge init --from statement.md -s mine.py    start from a statement's examples and constraints
  judge init friends4block                     copy the bundled problem";

pub(super) const FRIENDS4BLOCK: &str = "Example:
  printf '2 2\\nAA\\nAA\\n' | judge friends4block explain";

pub(super) const COMPLETIONS: &str = "Example:
  judge completions fish > ~/.config/fish/completions/judge.fish";
