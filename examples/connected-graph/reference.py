import heapq


def solution(n: int, roads: list[list[int]]) -> int:
    links: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
    for a, b, length in roads:
        links[a].append((b, length))
        links[b].append((a, length))
    settled: dict[int, int] = {}
    waiting = [(0, 1)]
    while n not in settled:
        distance, town = heapq.heappop(waiting)
        if town not in settled:
            settled[town] = distance
            for to, length in links[town]:
                heapq.heappush(waiting, (distance + length, to))
    return settled[n]
