import re

MODULUS = 1_000_000_007


def solution(expression: str) -> int:
    terms: list[int] = []
    for operator, digits in re.findall(r"(\D?)(\d+)", expression):
        if operator == "*":
            terms[-1] = terms[-1] * int(digits) % MODULUS
        else:
            terms.append(-int(digits) if operator == "-" else int(digits))
    return sum(terms) % MODULUS
