def solution(times: list[str]) -> int:
    minutes = {60 * int(hour) + int(minute) for hour, minute in (time.split(":") for time in times)}
    if len(minutes) < len(times):
        return 0
    return next(gap for gap in range(1, 721) if any((at + gap) % 1440 in minutes for at in minutes))
