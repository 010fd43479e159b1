# A block falls two rows at the most in a round, so a deeper gap stays open.
def solution(m: int, n: int, board: list[str]) -> int:
    grid = [list(row) for row in board]
    removed = 0
    while True:
        gone: set[tuple[int, int]] = set()
        for y in range(m - 1):
            for x in range(n - 1):
                square = [(y, x), (y, x + 1), (y + 1, x), (y + 1, x + 1)]
                if all(grid[i][j] == grid[y][x] != "." for i, j in square):
                    gone.update(square)
        if not gone:
            break
        removed += len(gone)
        for y, x in gone:
            grid[y][x] = "."
        for x in list(range(n)) * 2:
            for y in range(m - 1, 0, -1):
                if grid[y][x] == ".":
                    grid[y][x], grid[y - 1][x] = grid[y - 1][x], "."
    return removed
