"""Diverting the process's standard streams, for output that does not come through Python."""

import os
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
        os.dup2(original, stream)
        os.close(original)
