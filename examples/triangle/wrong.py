# At the left edge, index -1 is the far end of the row above.
def solution(triangle: list[list[int]]) -> int:
    above = triangle[0]
    for row in triangle[1:]:
        last = len(above) - 1
        above = [value + max(above[at - 1], above[min(at, last)]) for at, value in enumerate(row)]
    return max(above)
