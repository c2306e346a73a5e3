"""`racesim daily`."""

import datetime
from typing import Any

from racesim.cli import terminal
from racesim.cli.racing import play_in_window
from racesim.game.circuit_names import full_name
from racesim.game.daily import Daily, Diary
from racesim.game.medals import medal_times
from racesim.game.preferences import Preferences
from racesim.game.request import trial_at
from racesim.support.errors import InputError
from racesim.support.text import clock, counted
from racesim.support.version import __version__


def daily(*, date: str | None = None, headless: bool = False, json: bool = False) -> None:
    """Drive the track of the day against the clock. It is the same for everyone.

    Parameters
    ----------
    date
        Another day's, as YYYY-MM-DD. Only today's counts for your streak.
    headless
        No window: print its track, its car and its medal times.
    json
        The same, as JSON.
    """
    try:
        day = Daily(datetime.date.fromisoformat(date.strip()) if date else datetime.date.today())
    except ValueError:
        raise InputError(f"--date must be a day written as YYYY-MM-DD, not {date!r}") from None
    if json:
        terminal.print_json(_facts_of(day))
    elif headless:
        _print(_facts_of(day))
    elif terminal.has_display(is_driven=True):
        play_in_window(trial_at(day.venue()), Preferences(), terminal.print_results)


def _facts_of(day: Daily) -> dict[str, Any]:
    venue, diary = day.venue(), Diary()
    return {
        "date": day.day.isoformat(),
        "style": day.where.style,
        "seed": day.where.seed,
        "track": {"name": venue.track.name, "length_m": round(venue.track.length, 1)},
        "car": day.car,
        "physics": venue.physics,
        "medals": medal_times(venue.track, venue.car, venue.physics),
        "best_lap_s": diary.laps.get(day.day),
        "streak": diary.streak(datetime.date.today()),
        "racesim_version": __version__,
    }


def _print(facts: dict[str, Any]) -> None:
    name, length = facts["track"].values()
    terminal.print_line(
        f"{facts['date']}: {full_name(name)}, {length:,.0f} m, in the {facts['car']}"
    )
    terminal.print_line(
        ", ".join(f"{name} {clock(time)}" for name, time in facts["medals"].items())
    )
    terminal.print_line(
        f"Your best: {clock(facts['best_lap_s'])}. Your streak: {counted(facts['streak'], 'day')}"
    )
