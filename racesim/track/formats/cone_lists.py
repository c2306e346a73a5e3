"""Telling a list of cones from a line or a log, by the words in its rows."""

import re

from racesim.support.errors import warn_of_track
from racesim.support.text import counted
from racesim.track.formats.table_columns import CONE, CONE_TAG
from racesim.track.formats.table_rows import Line, Row

TELLING_ROWS = 20_000  # twice as many as a track may have cones
COLORS = ("blue", "yellow")  # other words for a side mark a border, with no cones on it
RIGHT_WORDS = ("yellow", "right", "outer")
UNKNOWN = "unknown"  # the color of a cone that a car's sensors have found, and could not make out
CONE_TITLE = re.compile(r"colou?r|cone|tag\b")
FLAG_TITLE = re.compile(
    r"flag|status|light|sector"
)  # of a log's column that may say blue or yellow
MOST_NAMED = 5  # rows


def is_cone_list(heading: str, lines: list[Line], needs_colors: bool) -> bool:
    """With `needs_colors`, "left" and "right" are not enough."""
    heading = heading.lower()
    texts = [text.lower() for _, text in lines if not text.lstrip().startswith("#")]
    sides = [found[1] for text in texts if (found := CONE.search(text))]
    unknown = sum(UNKNOWN in text for text in texts)
    words, is_mostly_tagged = set(sides), 2 * (len(sides) + unknown) > len(texts)
    has_cone_title = bool(CONE_TITLE.search(heading))
    if set(COLORS) <= words:
        return 2 * len(sides) > len(texts) or has_cone_title or not FLAG_TITLE.search(heading)
    if not needs_colors and words & {*RIGHT_WORDS} and words - {*RIGHT_WORDS}:
        return is_mostly_tagged
    return is_mostly_tagged and unknown > 0 and has_cone_title  # to be told that a side is missing


def warn_of_colorless(table: list[Row]) -> None:
    """Such a cone could stand on either side, or be no cone at all."""
    texts = {number: " ".join(cells) for number, cells in table}
    unknown = [text for text in map(str.lower, texts.values()) if _is_unknown(text)]
    if unknown:
        warn_of_track(f"left out {counted(len(unknown), 'cone')} of unknown color")
    garbled = [number for number, text in texts.items() if not CONE_TAG.search(text.lower())]
    if garbled:
        rows = "; ".join(f"row {each} has {texts[each][:40]!r}" for each in garbled[:MOST_NAMED])
        warn_of_track(
            f"left out {counted(len(garbled), 'cone')} whose color is not blue, yellow or orange: "
            f"{rows}"
        )


def _is_unknown(text: str) -> bool:
    return UNKNOWN in text and not CONE_TAG.search(text.replace(UNKNOWN, ""))
