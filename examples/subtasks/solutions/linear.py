n = int(input())
a = list(map(int, input().split()))
best = ending_here = a[0]
for number in a[1:]:
    ending_here = max(number, ending_here + number)
    best = max(best, ending_here)
print(best)
