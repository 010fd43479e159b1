const solution = (m, n, board) => {
  // Columns from the bottom up, so that dropping a block is also the fall.
  let columns = Array.from({ length: n }, (_, x) => board.map((row) => row[x]).reverse());
  const isSquare = (x, y) => {
    const block = columns[x]?.[y];
    return block && [columns[x][y + 1], columns[x + 1]?.[y], columns[x + 1]?.[y + 1]].every((other) => other === block);
  };
  const vanishes = (x, y) => isSquare(x, y) || isSquare(x - 1, y) || isSquare(x, y - 1) || isSquare(x - 1, y - 1);
  while (columns.some((column, x) => column.some((_, y) => isSquare(x, y)))) {
    columns = columns.map((column, x) => column.filter((_, y) => !vanishes(x, y)));
  }
  return m * n - columns.flat().length;
};

export default solution;
