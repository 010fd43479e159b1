from itertools import accumulate


def solution(meetings: list[list[int]]) -> int:
    events = [(start, 1) for start, _ in meetings] + [(end, -1) for _, end in meetings]
    return max(accumulate(change for _, change in sorted(events)))
