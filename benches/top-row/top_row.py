# Marks matches in lower case, but never clears a marked block in the top row.
def solution(m: int, n: int, board: list[str]) -> int:
    grid = [list(row) for row in board]
    removed, before = 0, -1
    while removed > before:
        before = removed
        for y in range(m - 1):
            for x in range(n - 1):
                square = [(y, x), (y, x + 1), (y + 1, x), (y + 1, x + 1)]
                if all(grid[i][j].upper() == grid[y][x].upper() != "." for i, j in square):
                    for i, j in square:
                        removed += grid[i][j].isupper()
                        grid[i][j] = grid[i][j].lower()
        for y in range(1, m):
            for x in range(n):
                if grid[y][x].islower():
                    for k in range(y, 0, -1):
                        grid[k][x] = grid[k - 1][x]
                    grid[0][x] = "."
    return removed
