"""What `gymnasium.make` records of an environment, kept in a form that JSON can hold."""

from dataclasses import replace
from os import PathLike, fspath
from typing import Any

from gymnasium.envs.registration import EnvSpec


class PlainSpec:
    """Mixed into an environment, so that `spec.to_json()` takes ranges and paths."""

    _spec: EnvSpec | None = None

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        self._spec = spec and replace(spec, kwargs=_plain(spec.kwargs))


def _plain(value: Any) -> Any:
    match value:
        case range(step=1):
            return [value.start, value.stop]
        case range():
            return {"start": value.start, "stop": value.stop, "step": value.step}
        case PathLike():
            return fspath(value)
        case dict():
            return {key: _plain(each) for key, each in value.items()}
        case list() | tuple():
            return type(value)(map(_plain, value))
    return value
