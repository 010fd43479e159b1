def solution(triangle: list[list[int]]) -> int:
    above: list[int] = []
    for row in triangle:
        above = [value + max(a, b) for value, a, b in zip(row, [0, *above], [*above, 0])]
    return max(above)
