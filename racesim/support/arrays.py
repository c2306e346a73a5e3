"""Arrays that nothing can change."""

from typing import Any, TypeVar

import numpy as np

Array = TypeVar("Array", bound=np.ndarray[Any, Any])


def frozen(array: Array) -> Array:
    """A copy over `bytes`, so that not even its flag can make it writable."""
    copy: Any = np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)
    return copy
