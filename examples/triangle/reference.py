def solution(triangle: list[list[int]]) -> int:
    below = triangle[-1]
    for row in reversed(triangle[:-1]):
        below = [value + max(below[at], below[at + 1]) for at, value in enumerate(row)]
    return below[0]
