from itertools import accumulate

for _ in range(int(input())):
    input()
    sums = list(accumulate(map(int, input().split()), initial=0))
    print(max(end - start for end, start in zip(sums[1:], accumulate(sums, min))))
