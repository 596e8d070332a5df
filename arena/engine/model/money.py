"""Arithmetic and formatting for money, which is whole cents in the engine and dollars outside."""

from typing import Final

DOLLAR: Final = 100
MAX_CENTS: Final = 1_000_000_000 * DOLLAR


def dollars(amount: int) -> int | float:
    """Convert cents to dollars. Whole dollars stay an int, so that JSON shows 200, not 200.0."""
    if amount % DOLLAR:
        return amount / DOLLAR
    return amount // DOLLAR


def cents(amount: float) -> int:
    return round(amount * DOLLAR)


def usd(amount: int) -> str:
    """Write cents as dollars, as in "$1,200.50"."""
    whole, part = divmod(abs(amount), DOLLAR)
    return f"{'-' if amount < 0 else ''}${whole:,}" + (f".{part:02d}" if part else "")


def half_up(numerator: int, denominator: int) -> int:
    """Divide, rounding a half upwards."""
    return (numerator + denominator // 2) // denominator


def percent_of(amount: int, percent: float) -> int:
    """Return a percentage of an amount. It is exact for a percentage with two decimals."""
    return half_up(amount * round(percent * 100), 10_000)


def split(amount: int, weights: list[int]) -> list[int]:
    """Share out every cent by weight: odd ones by largest remainder, the earlier on a tie."""
    if len(weights) == 1:
        return [amount]
    total = sum(weights)
    parts = [amount * weight // total for weight in weights]
    by_remainder = sorted(range(len(weights)), key=lambda i: -(amount * weights[i] % total))
    for i in by_remainder[: amount - sum(parts)]:
        parts[i] += 1
    return parts
