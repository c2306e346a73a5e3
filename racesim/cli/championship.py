"""`racesim championship`."""

import secrets
from typing import Annotated

from cyclopts import Parameter

from racesim.cli import terminal
from racesim.cli.racing import play_in_window
from racesim.game.championship.calendar import DEFAULT_RACES, make_calendar
from racesim.game.championship.saves import SavedSeason, unfinished_seasons
from racesim.game.championship.season import Season, new_season
from racesim.game.levels import read_difficulty
from racesim.game.players import MOST_PLAYERS
from racesim.game.preferences import Preferences
from racesim.options import Physics
from racesim.support.errors import InputError, require_within
from racesim.support.text import counted
from racesim.track.options import RANDOM_SEEDS
from racesim.track.styles import StyleName


def championship(
    *,
    races: int | None = None,
    seed: int | None = None,
    tracks: Annotated[list[str] | None, Parameter(alias="--track")] = None,
    style: list[StyleName] | None = None,
    laps: int | None = None,
    length: float | None = None,
    car: str | None = None,
    physics: Physics | None = None,
    qualifying: bool | None = None,
    difficulty: str | None = None,
    drive: bool = False,
    players: int | None = None,
    resume: bool = False,
    headless: bool = False,
    json: bool = False,
) -> None:
    """Drive a season of races for points, watch one, or run one without a window.

    Parameters
    ----------
    races
        How many, up to 30. If not given, 6, or one for each of the tracks.
    seed
        Fixes the tracks, the rivals and the weather. A new one is picked and shown if not given.
    tracks
        Shipped tracks or files to race on in turn, in place of generated ones.
    style
        Of the generated tracks; circuit if not given. Several take turns.
    laps
        Of every race. If not given, they grow from 2 to 5.
    length
        Of every generated lap, in meters. If not given, circuits grow from 2,000 to 3,000.
    car
        A class, such as gt or kart, or a TOML file; each track's own if not given.
    physics
        Under dynamic physics, cars slide and spin; kinematic if not given.
    qualifying
        A flying lap sets each grid. Without it, at a fixed difficulty, the leader starts last.
    difficulty
        The pace of the rivals: a level from 0 to 100, easy, medium, hard, expert, or matched to
        your recent laps. If not given, matched with --drive, and otherwise expert.
    drive
        Drive a car yourself.
    players
        1 or 2 people who drive. Two share a split screen.
    resume
        Go on with the season that was saved last. One is saved after each race.
    headless
        No window: race as fast as possible and print the standings.
    json
        Print the standings and every race's results as JSON. A window closes at the end.
    """
    require_within("the number of players", 1 if players is None else players, (1, MOST_PLAYERS))
    people = players or int(drive)
    if people and headless:
        raise InputError("driving needs the window, so not with --headless")
    if tracks and (length is not None or style):
        raise InputError("--style and --length shape generated tracks, so not with --tracks")
    if resume:
        shape = (races, seed, tracks, style, laps, length, car, physics, qualifying, difficulty)
        saved = _to_resume(any(each is not None for each in shape), headless, people)
    else:
        seed = secrets.randbelow(RANDOM_SEEDS) if seed is None else seed
        races = (len(tracks or ()) or DEFAULT_RACES) if races is None else races
        season = new_season(
            seed,
            make_calendar(seed, races, tracks or (), laps, length, style or ["circuit"]),
            Preferences().profiles[:people] if people else (),
            read_difficulty(difficulty or ("matched" if people else "expert")),
            car or "",
            physics or "kinematic",
            bool(qualifying),
        )
        saved = SavedSeason(season)
    terminal.say(f"Season {saved.season.seed}")
    if not headless and terminal.has_display(bool(saved.season.players)):
        play_in_window(saved, Preferences(), lambda _: None, stays=not json)
    else:
        _run_headless(saved)
    if json:
        terminal.print_json(saved.season.to_dict())
    elif saved.season.races:
        _print_standings(saved.season)


def _to_resume(is_reshaped: bool, headless: bool, people: int) -> SavedSeason:
    if is_reshaped:
        raise InputError("--resume goes on as the season began, so not with flags that shape one")
    for saved in unfinished_seasons():
        if bool(saved.season.players) == bool(people) or not (headless or people):
            return saved
    if headless:
        raise InputError("there is no unfinished season that runs without a player to resume")
    if people:
        raise InputError("there is no unfinished season with a player to resume")
    raise InputError("there is no unfinished season to resume")


def _run_headless(saved: SavedSeason) -> None:
    season = saved.season
    while not season.is_over:
        season.qualify_rivals()
        results = season.next_race().run()
        season.add_race(results)
        saved.save()
        terminal.say(
            f"Round {len(season.races)} of {len(season.rounds)}, {results.track['name']}: "
            f"{results.cars[0].name} wins"
        )


def _print_standings(season: Season) -> None:
    rounds = [f"R{number + 1}" for number in range(len(season.races))]
    terminal.print_table(
        f"Season {season.seed}, after {len(rounds)} of {counted(len(season.rounds), 'race')}",
        ["", "Car", "Driver", "Points", "Wins", *rounds],
        (
            [row.position, row.name, row.driver, row.points, row.wins]
            + [place or "out" for place in row.places]
            for row in season.standings
        ),
    )
