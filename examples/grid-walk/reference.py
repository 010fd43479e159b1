STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def walk(n: int, walls: list[list[int]], moves: list[str]) -> str:
    here = (0, 0)
    made = []
    for move in moves:
        y, x = here
        for step in move:
            y, x = y + STEPS[step][0], x + STEPS[step][1]
            if not (0 <= y < n and 0 <= x < n) or walls[y][x]:
                break
        else:
            here = (y, x)
            made.append(move)
    return "-".join(made)
