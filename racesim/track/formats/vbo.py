"""Racelogic's VBO files, which other lap timers write too."""

import re
from collections import defaultdict
from itertools import chain, islice
from pathlib import Path

import numpy as np

from racesim.support.errors import InputError
from racesim.support.files import open_log
from racesim.track.formats.earth import log_survey
from racesim.track.formats.log_rows import read_fixes
from racesim.track.formats.table_columns import degree_columns
from racesim.track.formats.table_rows import SAMPLE_ROWS, filled_lines, separator_of
from racesim.track.geometry import Floats
from racesim.track.repair.survey import Survey

SECTION = re.compile(r"\W*\[([a-z ]+)\]", re.IGNORECASE)
NUMBER = re.compile(r"[-+]?\d+[.,]\d+")
TO_DEGREES = np.array([-1, 1]) / 60  # from minutes of arc, and longitude is positive to the west


def read(path: Path) -> Survey:
    with open_log(path, "\n") as file:
        lines, sections, section = filled_lines(file), defaultdict(list), ""
        for _, line in lines:
            if not (heading := SECTION.match(line)):
                sections[section].append(line.strip())
            elif (section := heading[1].lower()) == "data":
                break
        names = re.split(r"[\s,;|]+", " ".join(sections["column names"]))
        header = degree_columns([(0, names), (0, sections["header"] or [""])])
        if section != "data" or not header:
            raise InputError("a VBO file needs lat and long among its [column names], and [data]")
        sample = list(islice(lines, SAMPLE_ROWS))
        minutes, _ = read_fixes(chain(sample, lines), separator_of(sample), header[1])
    return log_survey(minutes * TO_DEGREES, _start_line(sections["laptiming"]))


def _start_line(timing_lines: list[str]) -> Floats:
    """The place in both orders, as writers differ. That which is far from the track is ignored."""
    for line in timing_lines:
        numbers = [float(each.replace(",", ".")) for each in NUMBER.findall(line)[:2]]
        if line.lower().startswith("start") and numbers[1:]:
            return np.array([numbers, numbers[::-1]]) * TO_DEGREES
    return np.empty((0, 2))
