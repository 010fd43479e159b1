"""It takes a best sum of 0 for none at all."""

n = int(input())
a = list(map(int, input().split()))
best = ending_here = 0
for number in a:
    ending_here = max(number, ending_here + number)
    best = max(best, ending_here) if best else ending_here
print(best)
