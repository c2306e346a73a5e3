"""A 2D racing simulator: seeded circuits, racing bots, and races with or without a window."""

from importlib import import_module
from typing import TYPE_CHECKING

from racesim.support.version import __version__ as __version__

if TYPE_CHECKING:
    from racesim.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """No more is imported than a name needs, so that `--help` and a bot need not wait."""
        public = import_module("racesim.drivers.public")
        if name not in public.__all__:
            public = import_module("racesim.public")
        if name not in (*public.__all__, "__all__"):
            raise AttributeError(f"module 'racesim' has no attribute {name!r}")
        return globals().setdefault(name, getattr(public, name))

    def __dir__() -> list[str]:
        return __getattr__("__all__")
