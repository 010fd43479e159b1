// Marks matches in lower case, but never clears a marked block in the top row.
let removed = 0;

function solution(m, n, board) {
  const grid = board.map((row) => [...row]);
  for (let before = -1; removed > before; ) {
    before = removed;
    for (let y = 0; y + 1 < m; y++) {
      for (let x = 0; x + 1 < n; x++) {
        const square = [[y, x], [y, x + 1], [y + 1, x], [y + 1, x + 1]];
        const lower = grid[y][x].toLowerCase();
        if (lower === '.' || square.some(([i, j]) => grid[i][j].toLowerCase() !== lower)) continue;
        for (const [i, j] of square) {
          if (grid[i][j] !== lower) removed++;
          grid[i][j] = lower;
        }
      }
    }
    for (let y = 1; y < m; y++) {
      for (let x = 0; x < n; x++) {
        if (grid[y][x] < 'a') continue;
        for (let k = y; k > 0; k--) grid[k][x] = grid[k - 1][x];
        grid[0][x] = '.';
      }
    }
  }
  return removed;
}
