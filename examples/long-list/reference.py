def solution(numbers: list[int]) -> int:
    return len(dict.fromkeys(numbers))
