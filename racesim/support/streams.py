"""Diverting the process's standard streams, for output that does not come through Python."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

STDOUT, STDERR = 1, 2


@contextmanager
def diverted(stream: int, target: int) -> Iterator[None]:
    """Both are file descriptors."""
    original = os.dup(stream)
    os.dup2(target, stream)
    try:
        yield
    finally:
        # What C code has printed may still be in the buffers of its library.
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
        os.dup2(original, stream)
        os.close(original)
