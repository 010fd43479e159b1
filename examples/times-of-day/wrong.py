# Looks across midnight only from the last hour of the day.
def solution(times: list[str]) -> int:
    minutes = sorted(int(time[:2]) * 60 + int(time[3:]) for time in times)
    if minutes[-1] >= 23 * 60:
        minutes.append(minutes[0] + 1440)
    return min(minutes[at] - minutes[at - 1] for at in range(1, len(minutes)))
