n = int(input())
a = list(map(int, input().split()))
best = a[0]
for start in range(n):
    for end in range(start, n):
        best = max(best, sum(a[i] for i in range(start, end + 1)))
print(best)
