use std::collections::BTreeSet;

fn solution(m: usize, n: usize, board: &[&str]) -> usize {
    // Columns from the bottom up, so that dropping a block is also the fall.
    let mut columns: Vec<Vec<u8>> =
        (0..n).map(|x| board.iter().rev().map(|row| row.as_bytes()[x]).collect()).collect();
    loop {
        let squares = (1..n)
            .flat_map(|x| (1..m).map(move |y| [(x, y), (x, y - 1), (x - 1, y), (x - 1, y - 1)]));
        let at = |(x, y): (usize, usize)| columns[x].get(y);
        let is_match = |square: &[(usize, usize); 4]| {
            square.iter().all(|&cell| at(cell).is_some() && at(cell) == at(square[0]))
        };
        let gone: BTreeSet<(usize, usize)> = squares.filter(is_match).flatten().collect();
        if gone.is_empty() {
            return m * n - columns.iter().map(Vec::len).sum::<usize>();
        }
        for &(x, y) in gone.iter().rev() {
            columns[x].remove(y);
        }
    }
}
