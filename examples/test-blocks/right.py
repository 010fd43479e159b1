for _ in range(int(input())):
    input()
    best, ending = -(10**9), 0
    for number in map(int, input().split()):
        ending = max(ending, 0) + number
        best = max(best, ending)
    print(best)
