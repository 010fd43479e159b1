import heapq


def solution(n: int, roads: list[list[int]]) -> int:
    links: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
    for a, b, length in roads:
        links[a].append((b, length))
        links[b].append((a, length))
    best = [10**18] * n + [0]
    waiting = [(0, n)]
    while waiting:
        distance, town = heapq.heappop(waiting)
        for to, length in links[town] if distance == best[town] else []:
            if distance + length < best[to]:
                best[to] = distance + length
                heapq.heappush(waiting, (best[to], to))
    return best[1]
