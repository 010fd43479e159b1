"""Long runs of gains and losses, so that the best stretch lies somewhere in the middle."""

import random
import sys

n, seed = int(sys.argv[1]), int(sys.argv[2])
rng = random.Random(seed)
numbers: list[int] = []
while len(numbers) < n:
    sign = rng.choice([-1, 1])
    numbers += [sign * rng.randint(0, 10**4) for _ in range(rng.randint(1, 500))]
print(n)
print(*numbers[:n])
