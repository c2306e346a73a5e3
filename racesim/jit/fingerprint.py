"""A digest of all that goes into a compiled function, to keep it under.

Numba itself would notice an edit to the function's own file, but not to a callee or a constant.
"""

import hashlib
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from racesim.jit.compiled import KERNELS, PARTS


def trace(root: Any) -> tuple[bytes, list[Any]]:
    """The digest, and the parts that the function calls. What is inside those does not count."""
    digest, seen, waiting = hashlib.sha256(), {root: None}, [root]
    while waiting:
        function = waiting.pop()
        digest.update(repr((_describe(function.__code__), function.__defaults__)).encode())
        for name, value in _globals_of(function):
            digest.update(f"{name}={_describe(value)};".encode())
            if isinstance(value, FunctionType) and value not in seen:
                seen[value] = None
                if value in KERNELS:
                    waiting.append(value)
    return digest.digest(), [each for each in seen if each in PARTS and each is not root]


def _globals_of(function: FunctionType) -> Iterator[tuple[str, Any]]:
    """Any name in the code may be a global, or an attribute of one of our modules."""
    names, scopes = function.__code__.co_names, [function.__globals__]
    for scope in scopes:
        for name in filter(scope.__contains__, names):
            value = scope[name]
            if not isinstance(value, ModuleType):
                yield name, value
            elif value.__name__.startswith("racesim") and all(
                vars(value) is not each for each in scopes
            ):
                scopes.append(vars(value))


def _describe(value: Any) -> str:
    match value:
        case CodeType():
            constants = list(map(_describe, value.co_consts))
            return repr((value.co_code, constants, value.co_names, value.co_argcount))
        case np.ndarray() | np.void():
            return repr((value.dtype, value.shape, value.tobytes()))
        case type() | FunctionType():
            return repr((value.__module__, value.__qualname__, getattr(value, "_fields", ())))
    return repr(value)
