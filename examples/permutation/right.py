def solution(order: list[int]) -> int:
    swaps = 0
    for place in range(len(order)):
        while (home := order[place] - 1) != place:
            order[place], order[home] = order[home], order[place]
            swaps += 1
    return swaps
