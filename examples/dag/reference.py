from graphlib import TopologicalSorter


def solution(n: int, rules: list[list[int]]) -> int:
    before: dict[int, list[int]] = {course: [] for course in range(n)}
    for first, second in rules:
        before[second].append(first)
    term: dict[int, int] = {}
    for course in TopologicalSorter(before).static_order():
        term[course] = 1 + max((term[first] for first in before[course]), default=0)
    return max(term.values())
