"""What `gymnasium.make` records of an environment, kept in a form that JSON can hold."""

from collections.abc import Set
from dataclasses import replace
from numbers import Integral
from os import PathLike, fspath
from typing import Any

import numpy as np
from gymnasium.envs.registration import EnvSpec


class PlainSpec:
    """Mixed into an environment, so that `spec.to_json()` takes ranges and paths."""

    _spec: EnvSpec | None = None

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        self._spec = spec and replace(spec, kwargs=_plain_keywords(spec.kwargs))


def _plain_keywords(keywords: dict[str, Any]) -> dict[str, Any]:
    """JSON would turn a start and a stop into a list of two seeds."""
    match keywords.get("track_seeds"):
        case tuple([Integral() as start, Integral() as stop]):
            keywords = keywords | {"track_seeds": range(start, stop)}
    return {name: _plain(value) for name, value in keywords.items()}


def _plain(value: Any) -> Any:
    match value:
        case range():
            return {"start": value.start, "stop": value.stop, "step": value.step}
        case PathLike():
            return fspath(value)
        case np.ndarray() | np.generic():
            return value.tolist()
        case Set():
            return sorted(map(_plain, value))
        case list() | tuple():
            return type(value)(map(_plain, value))
    return value
