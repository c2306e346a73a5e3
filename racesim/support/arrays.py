"""Arrays that nothing can change."""

from typing import Any, TypeVar

import numpy as np

Array = TypeVar("Array", bound=np.ndarray[Any, Any])


def frozen(array: Array, copies: int = 1) -> Array:
    """A copy, or several end to end, backed by `bytes` so that no flag can make it writable."""
    shape = (copies * len(array), *array.shape[1:])
    copy: Any = np.frombuffer(array.tobytes() * copies, array.dtype).reshape(shape)
    return copy
