# Takes it that every swap can bring two items home.
def solution(order: list[int]) -> int:
    misplaced = sum(item != place for place, item in enumerate(order, start=1))
    return (misplaced + 1) // 2
