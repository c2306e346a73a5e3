"""The groups of flags that several commands take. `None` stands for not given."""

from dataclasses import asdict, dataclass, make_dataclass
from typing import Annotated, Any, get_type_hints

from cyclopts import Parameter
from msgspec.inspect import BoolType
from msgspec.structs import FieldInfo, fields

from racesim.drivers.outside.scr.port import Link
from racesim.options import RaceOptions, options_of
from racesim.track.options import TrackOptions

TrackFlags = Annotated[TrackOptions, Parameter(name="*", group="Track")]


def _flag(field: FieldInfo) -> tuple[str, Any, None]:
    option, default = options_of(RaceOptions)[field.name], getattr(RaceOptions(), field.name)
    is_switch = isinstance(option.kind, BoolType)
    note = "" if is_switch or default is None else f"; {default} if not given"
    negative = f"--no-{field.name.replace('_', '-')}" if is_switch else ()
    parameter = Parameter(help=f"{option.description}{note}.", negative=negative)
    return field.name, Annotated[get_type_hints(RaceOptions)[field.name] | None, parameter], None


RaceFlags: Any = make_dataclass("RaceFlags", map(_flag, fields(RaceOptions)), frozen=True)
RaceFlags.__module__ = __name__  # cyclopts does not look into a class of the standard library's
Parameter(name="*", group="Race")(RaceFlags)


def given(flags: Any) -> dict[str, Any]:
    return {name: value for name, value in asdict(flags).items() if value is not None}


@Parameter(name="*", group="SCR clients")
@dataclass(frozen=True, kw_only=True)
class ScrFlags:
    scr_port: int = Link.port
    """The first scr driver's UDP port. The others' count up from it."""
    scr_host: str = Link.host
    """The address to listen on. With 0.0.0.0, anyone who can reach this machine can connect."""
    scr_timeout: float = Link.timeout
    """Seconds of silence after which a client's car retires. A tournament waits as long for one."""

    def link(self, real_time: bool = False) -> Link:
        return Link(self.scr_host, self.scr_port, self.scr_timeout, real_time)
