//! The Friends 4 Block solver and its suite.

use std::collections::HashSet;

use casejudge::friends4block::solution;

use crate::sandbox::{Sandbox, repository};

/// The rules as the statement gives them, with blocks falling one step at a time. Blocks per round.
fn naive(rows: &[String]) -> Vec<usize> {
    let mut grid: Vec<Vec<Option<char>>> =
        rows.iter().map(|row| row.chars().map(Some).collect()).collect();
    let cells: Vec<(usize, usize)> =
        (1..grid.len()).flat_map(|y| (0..rows[0].len()).map(move |x| (y, x))).collect();
    let mut rounds = Vec::new();
    loop {
        let squares = cells
            .iter()
            .filter(|cell| cell.1 > 0)
            .map(|&(y, x)| [(y, x), (y - 1, x), (y, x - 1), (y - 1, x - 1)]);
        let is_match = |square: &[(usize, usize); 4]| {
            square
                .iter()
                .all(|&(y, x)| grid[y][x].is_some() && grid[y][x] == grid[square[0].0][square[0].1])
        };
        let gone: HashSet<(usize, usize)> = squares.filter(is_match).flatten().collect();
        if gone.is_empty() {
            return rounds;
        }
        rounds.push(gone.len());
        gone.iter().for_each(|&(y, x)| grid[y][x] = None);
        for &(y, x) in cells.iter().cycle().take(cells.len() * rows.len()) {
            if grid[y][x].is_none() {
                grid[y][x] = grid[y - 1][x].take();
            }
        }
    }
}

#[test]
fn the_solver_agrees_with_a_naive_one() {
    let mut rng = fastrand::Rng::with_seed(17679);
    let mut chains = 0;
    for i in 0..1500 {
        let largest = if i % 30 == 0 { 30 } else { 9 };
        let (m, n) = (rng.usize(2..=largest), rng.usize(2..=largest));
        let letters: Vec<char> = (0..rng.usize(2..=3)).map(|_| rng.uppercase()).collect();
        let rows: Vec<String> =
            (0..m).map(|_| (0..n).map(|_| letters[rng.usize(..letters.len())]).collect()).collect();
        let rounds = naive(&rows);
        chains += usize::from(rounds.len() > 1);
        assert_eq!(solution(m, n, &rows), Ok(rounds.iter().sum()), "{rows:?}");
    }
    assert!(chains > 200, "{chains}");
}

#[test]
fn the_naive_solver_confirms_every_expected_file() {
    let files = walkdir::WalkDir::new(repository("cases"))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let (mut cases, mut beyond_rows, mut beyond_columns) = (0, false, false);
    for input in files.filter(|path| path.extension().is_some_and(|ending| ending == "in")) {
        let text = std::fs::read_to_string(&input).unwrap();
        let rows: Vec<String> = text
            .split(|c: char| !c.is_ascii_uppercase())
            .filter(|row| !row.is_empty())
            .map(String::from)
            .collect();
        let expected = ["ans", "out"]
            .iter()
            .find_map(|ending| std::fs::read_to_string(input.with_extension(ending)).ok());
        let rounds = naive(&rows);
        assert_eq!(expected.unwrap().trim(), rounds.iter().sum::<usize>().to_string(), "{input:?}");
        cases += 1;
        beyond_rows |= rounds.len() > rows.len();
        beyond_columns |= rounds.len() > rows[0].len();
    }
    assert!(cases >= 40 && beyond_rows && beyond_columns);
}

#[test]
fn the_bundled_problem_passes_and_a_changed_answer_fails() {
    let sandbox = Sandbox::bundled();
    assert!(sandbox.list("cases").len() >= 80);
    sandbox.judge("cases/").exits(0).says("judge.toml · solution").says(" passed, 0 failed\n");
    sandbox.write("cases/official/example-1.out", "41\n");
    let said =
        sandbox.judge("cases/").exits(1).says("- expected  41\n+ actual    14\n").says("CCBDE");
    said.says("round 2: 8 vanish, 14 in all")
        .says("rerun: judge cases/official/example-1.in\n")
        .says(" passed, 1 failed\n");
}

#[test]
fn a_malformed_board_gets_its_line_and_cause() {
    for (board, message) in [
        (&b""[..], "line 1: the input is empty"),
        (b"\n1 2\nAA\n", "line 2: m is 1, but must be from 2 to 30"),
        (b"2 31\n", "line 1: n is 31"),
        (b"2 -2\n", "line 1: expected `m n`"),
        (b"99999999999999999999999 2\n", "line 1: expected `m n`"),
        (b"3 2\nAA\nAA\n", "line 4: row 3 is missing"),
        (b"2 2\nAA\nAA\nAA\n", "line 4: row 3 is one too many"),
        (b"2 2\nAA\nAAA\n", "line 3: row 2 has length 3, but n is 2"),
        (b"2 2\nAa\nAA\n", "line 2: row 1 has 'a' in column 2"),
        (b"2 2\nAA\n\xffA\n", "line 3: row 2 has"),
    ] {
        for action in ["solve", "explain"] {
            let said = Sandbox::new()
                .feed(&format!("judge friends4block {action}"), board)
                .exits(2)
                .says(message);
            assert_eq!(said.stdout, "");
        }
    }
    assert_eq!(solution(2, 2, &["AA"]).unwrap_err().to_string(), "row 2 is missing: m is 2");
}

#[test]
fn a_board_may_come_from_windows() {
    let said = Sandbox::new()
        .feed("judge friends4block solve", "\u{feff} 2  2 \r\n\r\n AA\t\r\nAA")
        .exits(0);
    assert_eq!(said.stdout, "4\n");
}

#[test]
fn explain_draws_each_round() {
    let (sandbox, board) = (Sandbox::new(), "4 2\nAA\nBB\nBB\nAA\n");
    let drawn = "round 1: 4 vanish (in lower case), 4 in all\n  AA    ..\n  bb -> ..\n  bb    AA\n  AA    AA\n\
                 round 2: 4 vanish, 8 in all\n  ..    ..\n  .. -> ..\n  aa    ..\n  aa    ..\nno square left: 8 removed\n";
    assert_eq!(sandbox.feed("judge friends4block explain", board).stdout, drawn);
    sandbox.feed("judge friends4block explain --color always", board).says("\x1b[31mb");
}
