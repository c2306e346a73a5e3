"""Flags that take a count or a seed. Cyclopts would round a fraction without a word."""

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from typing import Any, get_args

import cyclopts


def convert(kind: Any, tokens: Sequence[cyclopts.Token]) -> Any:
    if int in (kind, *get_args(kind)) and _is_fraction(tokens[-1].value):
        raise ValueError("it must be a whole number")
    return cyclopts.convert(kind, tokens)


def _is_fraction(text: str) -> bool:
    try:
        return Decimal(text) != Decimal(text).to_integral_value()
    except InvalidOperation:  # such as 0x10
        return False
