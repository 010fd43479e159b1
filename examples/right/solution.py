def solution(m: int, n: int, board: list[str]) -> int:
    # Columns from the bottom up, so that dropping a block is also the fall.
    columns = [[row[x] for row in reversed(board)] for x in range(n)]
    while True:
        gone: set[tuple[int, int]] = set()
        for x in range(n - 1):
            left, right = columns[x], columns[x + 1]
            for y in range(min(len(left), len(right)) - 1):
                if left[y] == left[y + 1] == right[y] == right[y + 1]:
                    gone |= {(x, y), (x, y + 1), (x + 1, y), (x + 1, y + 1)}
        if not gone:
            return m * n - sum(map(len, columns))
        for x, y in sorted(gone, reverse=True):
            del columns[x][y]
