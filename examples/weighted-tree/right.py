def solution(n: int, edges: list[list[int]]) -> int:
    links: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
    for a, b, length in edges:
        links[a].append((b, length))
        links[b].append((a, length))
    order = [(1, 0, 0)]
    for node, parent, _ in order:
        order += [(to, node, step) for to, step in links[node] if to != parent]
    depth = [0] * (n + 1)
    longest = 0
    for node, parent, step in reversed(order[1:]):
        longest = max(longest, depth[parent] + depth[node] + step)
        depth[parent] = max(depth[parent], depth[node] + step)
    return longest
