def solution(numbers: list[int]) -> int:
    return len(set(numbers))
