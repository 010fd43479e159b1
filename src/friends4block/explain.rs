//! Draws a game round by round.

use anstyle::{AnsiColor, Style};

use super::board::{Board, Matches};

const VANISHING: Style = AnsiColor::Red.on_default().bold().invert();
const EMPTY: Style = Style::new().dimmed();

/// Vanishing blocks are in lower case as well as in colour, so the text reads without colour.
pub(crate) fn explain(mut board: Board) -> String {
    let mut text = String::new();
    let (mut round, mut total) = (0, 0);
    while let Some(matches) = board.matches() {
        round += 1;
        total += matches.count();
        let legend = if round == 1 { " (in lower case)" } else { "" };
        text += &format!("round {round}: {} vanish{legend}, {total} in all\n", matches.count());
        let before = draw(&board, Some(&matches));
        board.remove(&matches);
        for (row, (before, after)) in before.iter().zip(draw(&board, None)).enumerate() {
            let arrow = if row == (board.rows() - 1) / 2 { "->" } else { "  " };
            text += &format!("  {before} {arrow} {after}\n");
        }
    }
    if round == 0 {
        text.extend(draw(&board, None).iter().map(|row| format!("  {row}\n")));
    }
    text + &format!("no square left: {total} removed\n")
}

fn draw(board: &Board, matches: Option<&Matches>) -> Vec<String> {
    let cell =
        |x: usize, height: usize| match board.columns()[x].get(height).map(|&b| char::from(b)) {
            None => format!("{EMPTY}.{EMPTY:#}"),
            Some(block) if matches.is_some_and(|matches| matches.contains(x, height)) => {
                format!("{VANISHING}{}{VANISHING:#}", block.to_ascii_lowercase())
            }
            Some(block) => block.to_string(),
        };
    let row = |height: usize| (0..board.columns().len()).map(|x| cell(x, height)).collect();
    (0..board.rows()).rev().map(row).collect()
}
