n = int(input())
a = list(map(int, input().split()))
best = a[0]
for start in range(n):
    total = 0
    for end in range(start, n):
        total += a[end]
        best = max(best, total)
print(best)
