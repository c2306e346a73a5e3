"""Help for objects that are sent to other processes."""

import pickle
from collections.abc import Container
from typing import Any, NamedTuple


class Writable(NamedTuple):
    """Unpickled, it is its content. Bare arrays would reach a Ray worker read-only."""

    content: object

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (pickle.dumps(self.content),)


def state_of(owner: object, without: Container[str] = (), **changes: object) -> dict[str, Any]:
    """For `__getstate__` to return."""
    return {name: each for name, each in vars(owner).items() if name not in without} | changes
