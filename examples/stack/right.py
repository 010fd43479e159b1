stack: list[int] = []
records: list[int] = []
for _ in range(int(input())):
    words = input().split()
    if words[0] == "push":
        stack.append(int(words[1]))
        if not records or stack[-1] <= records[-1]:
            records.append(stack[-1])
    elif words[0] == "min":
        print(records[-1])
    elif stack.pop() == records[-1]:
        records.pop()
