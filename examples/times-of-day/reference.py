def solution(times: list[str]) -> int:
    minutes = sorted(int(time[:2]) * 60 + int(time[3:]) for time in times)
    return min(b - a for a, b in zip(minutes, [*minutes[1:], minutes[0] + 1440]))
