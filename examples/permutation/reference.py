def solution(order: list[int]) -> int:
    unseen = set(order)
    cycles = 0
    for item in order:
        cycles += item in unseen
        while item in unseen:
            unseen.remove(item)
            item = order[item - 1]
    return len(order) - cycles
