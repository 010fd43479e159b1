import sys

least: list[int] = []
for line in sys.stdin.readlines()[1:]:
    command, *argument = line.split()
    if command == "push":
        least.append(min([int(argument[0]), *least[-1:]]))
    elif command == "pop":
        least.pop()
    else:
        print(least[-1])
