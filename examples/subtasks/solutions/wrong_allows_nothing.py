"""It also counts the empty stretch."""

n = int(input())
a = list(map(int, input().split()))
best = ending_here = 0
for number in a:
    ending_here = max(0, ending_here + number)
    best = max(best, ending_here)
print(best)
