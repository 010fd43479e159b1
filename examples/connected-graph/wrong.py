# Settles a town when it is first seen, not when it is nearest.
import heapq


def solution(n: int, roads: list[list[int]]) -> int:
    links: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
    for a, b, length in roads:
        links[a].append((b, length))
        links[b].append((a, length))
    settled = {1: 0}
    waiting = [(0, 1)]
    while waiting:
        distance, town = heapq.heappop(waiting)
        for to, length in links[town]:
            if to not in settled:
                settled[to] = distance + length
                heapq.heappush(waiting, (settled[to], to))
    return settled[n]
