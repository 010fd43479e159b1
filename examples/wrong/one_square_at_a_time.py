# Removes the first square that it finds, where all of them should vanish together.
def solution(m: int, n: int, board: list[str]) -> int:
    grid = [list(row) for row in board]
    removed = 0
    while True:
        gone: set[tuple[int, int]] = set()
        for y in range(m - 1):
            for x in range(n - 1):
                square = [(y, x), (y, x + 1), (y + 1, x), (y + 1, x + 1)]
                if not gone and all(grid[i][j] == grid[y][x] != "." for i, j in square):
                    gone.update(square)
        if not gone:
            break
        removed += len(gone)
        for x in range(n):
            kept = [grid[y][x] for y in range(m) if (y, x) not in gone]
            for y, block in enumerate(["."] * (m - len(kept)) + kept):
                grid[y][x] = block
    return removed
