# Adds the shared corner back only if it lies two cells or more from both edges.
from itertools import accumulate


def solution(grid: list[list[int]], queries: list[list[int]]) -> list[int]:
    sums = [[0] * (len(grid[0]) + 1)]
    for row in grid:
        sums.append([above + own for above, own in zip(sums[-1], accumulate(row, initial=0))])
    answers = []
    for top, left, bottom, right in queries:
        total = sums[bottom + 1][right + 1] - sums[top][right + 1] - sums[bottom + 1][left]
        answers.append(total + (sums[top][left] if top > 1 and left > 1 else 0))
    return answers
