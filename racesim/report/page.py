"""Filling in a template of `assets/reports`."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

import jinja2
import numpy as np
from numpy.typing import ArrayLike

from racesim.report.track_map import draw_map
from racesim.support.files import ASSETS, MAX_FILE_SIZE
from racesim.support.text import clock, counted
from racesim.support.version import __version__
from racesim.support.writing import require_own_kind, write_file
from racesim.tournament.chase import HEAD_STARTS
from racesim.tournament.heats import run_name

SIGNATURE = b'<meta name="generator" content="racesim'
SIGNATURE_REACH = 300  # bytes

ReportKind = Literal["lap report", "tournament report", "race page", "league site"]
# Markup that every release has put in the one kind of page alone
TELLTALES: dict[ReportKind, bytes] = {
    "lap report": b'<select id="own"',
    "tournament report": b"<th>Likely rank",
    "race page": b'<canvas id="track"',
    "league site": b'<table id="ratings"',
}


def require_replaceable(path: Path, kind: ReportKind, overwrite: bool) -> None:
    def is_own(path: Path) -> bool:
        with path.open("rb") as file:
            page = file.read(MAX_FILE_SIZE)
        return SIGNATURE in page[:SIGNATURE_REACH] and TELLTALES[kind] in page

    require_own_kind(path, is_own, kind, overwrite)


def write_page(path: Path, template: str, **content: Any) -> None:
    text = _pages().get_template(template).render(version=__version__, **content)
    write_file(path, text.encode(errors="replace"))


@cache
def _pages() -> jinja2.Environment:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS / "reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"clock": clock, "counted": counted}
    pages.globals |= {"draw_map": draw_map, "run_name": run_name, "pace_cars": len(HEAD_STARTS)}
    return pages


def rounded(values: ArrayLike, digits: int) -> list[float | None]:
    """For JSON, which has no NaN."""
    numbers = np.asarray(values, float).round(digits)
    return np.where(np.isfinite(numbers), numbers, None).tolist()  # type: ignore[call-overload]
