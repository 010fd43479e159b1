def solution(n: int, edges: list[list[int]]) -> int:
    links: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
    for a, b, length in edges:
        links[a].append((b, length))
        links[b].append((a, length))

    def farthest(start: int) -> tuple[int, int]:
        reached = [(0, start, 0)]
        for distance, node, parent in reached:
            reached += [(distance + step, to, node) for to, step in links[node] if to != parent]
        return max(reached)[:2]

    return farthest(farthest(1)[1])[0]
