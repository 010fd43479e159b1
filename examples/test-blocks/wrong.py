# The sum that ends one test runs on into the next.
ending = 0
for _ in range(int(input())):
    input()
    best = -(10**9)
    for number in map(int, input().split()):
        ending = max(ending, 0) + number
        best = max(best, ending)
    print(best)
