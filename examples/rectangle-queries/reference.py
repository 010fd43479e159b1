from itertools import accumulate


def solution(grid: list[list[int]], queries: list[list[int]]) -> list[int]:
    rows = [list(accumulate(row, initial=0)) for row in grid]
    return [
        sum(row[right + 1] - row[left] for row in rows[top : bottom + 1])
        for top, left, bottom, right in queries
    ]
