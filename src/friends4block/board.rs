//! The board, and the rules of one round.

/// Columns hold their blocks from the bottom up, so removing a block is also its fall.
pub(crate) struct Board {
    rows: usize,
    columns: Vec<Vec<u8>>,
}

/// The blocks that vanish in a round: per column, one bit for each height.
pub(super) struct Matches(Vec<u32>);

impl Matches {
    pub(super) fn count(&self) -> usize {
        self.0.iter().map(|column| column.count_ones() as usize).sum()
    }

    pub(super) fn contains(&self, column: usize, height: usize) -> bool {
        self.0[column] >> height & 1 == 1
    }
}

impl Board {
    /// The caller has checked that there is at least one row, and that all have the same length.
    /// The top row comes first.
    pub(super) fn new(rows: &[&[u8]]) -> Self {
        let column = |x: usize| rows.iter().rev().map(|row| row[x]).collect();
        Self { rows: rows.len(), columns: (0..rows[0].len()).map(column).collect() }
    }

    /// Plays every round, and counts the blocks removed.
    pub(crate) fn play(mut self) -> usize {
        let mut removed = 0;
        while let Some(matches) = self.matches() {
            removed += matches.count();
            self.remove(&matches);
        }
        removed
    }

    pub(super) fn matches(&self) -> Option<Matches> {
        let mut marks = vec![0; self.columns.len()];
        for (x, pair) in self.columns.windows(2).enumerate() {
            for (height, (left, right)) in pair[0].windows(2).zip(pair[1].windows(2)).enumerate() {
                if left == right && left[0] == left[1] {
                    marks[x] |= 0b11 << height;
                    marks[x + 1] |= 0b11 << height;
                }
            }
        }
        marks.iter().any(|&column| column != 0).then_some(Matches(marks))
    }

    pub(super) fn remove(&mut self, matches: &Matches) {
        for (x, column) in self.columns.iter_mut().enumerate() {
            let mut heights = 0..;
            column.retain(|_| heights.next().is_some_and(|height| !matches.contains(x, height)));
        }
    }

    pub(super) fn rows(&self) -> usize {
        self.rows
    }

    pub(super) fn columns(&self) -> &[Vec<u8>] {
        &self.columns
    }
}
