def solution(k: int, numbers: list[int]) -> list[int]:
    return [max(numbers[i : i + k]) for i in range(len(numbers) - k + 1)]
