# Right, but quadratic: `in` goes through the whole list.
def solution(numbers: list[int]) -> int:
    seen: list[int] = []
    for number in numbers:
        if number not in seen:
            seen.append(number)
    return len(seen)
