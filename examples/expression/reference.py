MODULUS = 1_000_000_007


def solution(expression: str) -> int:
    total = 0
    for term in expression.replace("-", "+-").split("+"):
        product = 1
        for factor in term.split("*"):
            product = product * int(factor) % MODULUS
        total += product
    return total % MODULUS
