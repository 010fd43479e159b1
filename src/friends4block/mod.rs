//! Solves Kakao's "Friends 4 Block" puzzle, for `judge friends4block` and for users of the library.
//!
//! In each round every 2×2 square of one letter vanishes, and the blocks above fall straight down. The
//! answer is the number of blocks that are gone once no square is left.

mod board;
mod explain;
mod parse;

pub(crate) use explain::explain;
pub use parse::BoardError;
pub(crate) use parse::parse;

/// Counts the blocks that vanish from a board of `m` rows and `n` columns, given from the top.
///
/// ```
/// let board = ["CCBDE", "AAADE", "AAABF", "CCBBF"];
/// assert_eq!(casejudge::friends4block::solution(4, 5, &board), Ok(14));
/// ```
///
/// # Errors
///
/// If a size is outside 2 to 30, the rows don't fit the sizes, or a block is not one of A to Z.
pub fn solution(m: usize, n: usize, board: &[impl AsRef<str>]) -> Result<usize, BoardError> {
    let rows = board.iter().map(|row| (None, row.as_ref()));
    Ok(parse::checked(m, n, None, rows)?.play())
}
