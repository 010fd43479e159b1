# Takes a course as soon as one of those before it is done.
def solution(n: int, rules: list[list[int]]) -> int:
    later: list[list[int]] = [[] for _ in range(n)]
    waits = [0] * n
    for first, second in rules:
        later[first].append(second)
        waits[second] += 1
    order = [course for course in range(n) if not waits[course]]
    term = dict.fromkeys(order, 1)
    for first in order:
        for second in later[first]:
            if second not in term:
                term[second] = term[first] + 1
                order.append(second)
    return max(term.values())
