# Starts its second search from the node with the most edges on the way, not the longest way.
def solution(n: int, edges: list[list[int]]) -> int:
    links: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
    for a, b, length in edges:
        links[a].append((b, length))
        links[b].append((a, length))

    def search(start: int) -> list[tuple[int, int, int]]:
        reached = [(0, start, 0)]
        for distance, node, parent in reached:
            reached += [(distance + step, to, node) for to, step in links[node] if to != parent]
        return reached

    return max(search(search(1)[-1][1]))[0]
