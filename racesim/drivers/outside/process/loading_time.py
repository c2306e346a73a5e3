"""Telling when a bot's process loads libraries or compiled code, which is not the bot's time.

A host imports the libraries that racesim computes with only if its bot comes to need them.
"""

from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

LIBRARIES = ("racesim", "numba", "scipy", "shapely")


class LoadingWatch:
    """It belongs first in `sys.meta_path`. `tell` is told when loading begins, and when it ends."""

    def __init__(self, tell: Callable[[bool], None]) -> None:
        self._tell, self._depth = tell, 0

    def find_spec(
        self, name: str, path: Sequence[str] | None, _: ModuleType | None = None
    ) -> ModuleSpec | None:
        is_watched = name.partition(".")[0] in LIBRARIES
        spec: Any = PathFinder.find_spec(name, path) if is_watched else None
        if spec and spec.loader:
            run = spec.loader.exec_module
            spec.loader.exec_module = lambda module: self._import(run, module)
        return spec

    def begin(self) -> None:
        self._depth += 1
        if self._depth == 1:
            self._tell(True)

    def end(self) -> None:
        self._depth -= 1
        if not self._depth:
            self._tell(False)

    def _import(self, run: Callable[[ModuleType], None], module: ModuleType) -> None:
        self.begin()
        try:
            run(module)
        finally:
            self.end()
        if module.__name__ == "numba.core.event":
            self._follow_compiler(module)

    def _follow_compiler(self, event: Any) -> None:
        """Numba holds this lock while it loads or compiles anything."""
        hooks = {"on_start": lambda *_: self.begin(), "on_end": lambda *_: self.end()}
        event.register("numba:compiler_lock", type("Listener", (event.Listener,), hooks)())
