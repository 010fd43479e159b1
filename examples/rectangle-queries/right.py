from itertools import accumulate


def solution(grid: list[list[int]], queries: list[list[int]]) -> list[int]:
    sums = [[0] * (len(grid[0]) + 1)]
    for row in grid:
        sums.append([above + own for above, own in zip(sums[-1], accumulate(row, initial=0))])
    return [
        sums[bottom + 1][right + 1]
        - sums[top][right + 1]
        - sums[bottom + 1][left]
        + sums[top][left]
        for top, left, bottom, right in queries
    ]
