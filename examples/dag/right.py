def solution(n: int, rules: list[list[int]]) -> int:
    later: list[list[int]] = [[] for _ in range(n)]
    waits = [0] * n
    for first, second in rules:
        later[first].append(second)
        waits[second] += 1
    ready = [course for course in range(n) if not waits[course]]
    terms = 0
    while ready:
        terms += 1
        taken, ready = ready, []
        for second in (second for first in taken for second in later[first]):
            waits[second] -= 1
            if not waits[second]:
                ready.append(second)
    return terms
