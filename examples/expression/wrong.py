# Remembers only one operator back, so a product of three factors loses its minus.
import re

MODULUS = 1_000_000_007


def solution(expression: str) -> int:
    total, product, sign, previous = 0, 0, 1, ""
    for operator, digits in re.findall(r"(\D?)(\d+)", expression):
        if operator == "*":
            product = product * int(digits) % MODULUS
            sign = -1 if previous == "-" else 1
        else:
            total += sign * product
            product, sign = int(digits), -1 if operator == "-" else 1
        previous = operator
    return (total + sign * product) % MODULUS
