"""Every screen and overlay has all its text inside the window, whole and uncovered.

The scenes are crowded on purpose: long names, full fields, and every message at once.
"""

import importlib
import inspect
import pkgutil
import re
import time
from contextlib import ExitStack
from datetime import date
from functools import partial
from types import SimpleNamespace

import msgspec
import pygame
import pytest
from msgspec.structs import replace
from PIL import Image
from pygame import K_ESCAPE, K_RETURN

import racesim
import racesim.ui
from racesim.drivers.built_in.catalog import RACERS
from racesim.drivers.person import Person
from racesim.game.career.cups import CUPS, LESSON
from racesim.game.career.progress import Career, CareerFile, Trophy
from racesim.game.championship.calendar import MOST_RACES
from racesim.game.players import Profile, SecondProfile
from racesim.game.request import RaceRequest
from racesim.options import RaceOptions
from racesim.race.replay.playback import open_replay
from racesim.race.replay.recorder import Recorder
from racesim.track.options import TrackOptions
from racesim.ui.broadcast.broadcast import Broadcast
from racesim.ui.broadcast.lesson import LessonBroadcast
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.broadcast.monitor import Monitor
from racesim.ui.broadcast.season import QualifyingBroadcast, SeasonBroadcast
from racesim.ui.broadcast.time_trial import TrialBroadcast
from racesim.ui.broadcast.timed_run import TimedRunBroadcast
from racesim.ui.draw.camera import Mode
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.hud import name_tags
from racesim.ui.hud.splash import Splash
from racesim.ui.platform.window import Window, WindowClosed
from racesim.ui.screens.broadcast import BroadcastScreen
from racesim.ui.screens.editor.flow import _TestRace
from racesim.ui.screens.editor.screen import EditorScreen
from racesim.ui.screens.exits import Exit
from racesim.ui.screens.menu.rows import Selector
from racesim.ui.screens.menu.screen import MenuScreen
from racesim.ui.screens.photo_finish import PhotoFinishScreen
from racesim.ui.screens.race import RaceScreen
from racesim.ui.screens.replay import ReplayScreen
from racesim.ui.screens.screen import Screen
from racesim.ui.screens.tracks import show_slides, show_track
from racesim.ui.screens.training import TrainingScreen
from racesim.ui.screens.watch import _OneRace
from tests.support.keys import press, until
from tests.support.legibility import Page, watch_the_drawing
from tests.support.player import SeatedPlayer, at_the_wheel
from tests.support.rigs import set_down

SIZES = (800, 500), (1280, 720), (1920, 1080)
PROFILES = Profile(name="MOHAMMED MAHMOUD"), SecondProfile(name="W" * 16)
LONG_NEWS = "Saved as /home/maximiliane.wolf/.local/share/racesim/replays/2027-01-01-12.replay"
SMALL = ["--seed", 7, "--style", "indoor", "--laps", 1]  # a hall is the quickest to lay out
FRAME = Screen.frame  # a script replaces it
VISITED = set()


def visits(*kinds):
    """The test fails unless it looks at each of these screens and broadcasts."""
    VISITED.update(kinds)
    return pytest.mark.parametrize("kinds", [set(kinds)], ids=[""])


class Eye:
    def __init__(self):
        self.pages = [Page(size, depth=32).begin() for size in SIZES]
        self.page, self.faults, self.kinds, self.words = self.pages[0], {}, set(), set()

    def look_at(self, draw, followed=(), sizes=SIZES):
        for page in self.pages[: len(sizes)]:
            self.page = page.begin()
            draw()
            assert page.lines
            faults = page.find_faults()
            for picture, car in enumerate(followed):
                faults += page.faults_over_car(picture, car)
            for fault in faults:
                self.faults.setdefault(fault, page.size)
            self.words.update(line.drawn for line in page.lines)
        self.page = self.pages[0]

    def look(self, screen, sizes=SIZES):
        followed = [-1] if isinstance(screen, TrainingScreen) else []
        show = getattr(screen, "broadcast", None) or getattr(screen, "_show", None)
        if show and not (isinstance(screen, BroadcastScreen) and show.feed.finished):
            followed = [each.followed for each in show.viewpoints]
        self.kinds |= {type(screen), type(show)}
        self.look_at(partial(FRAME, screen, 0.0), () if screen.shows_help else followed, sizes)

    def look_with_help(self, screen):
        for screen.shows_help in (True, False):
            self.look(screen)

    def look_by_each_camera(self, screen):
        for _ in Mode:
            for camera in screen.cameras:
                camera.next_mode()
            self.look(screen)

    def look_at_rows(self, menu):
        """The rest of the page stays the same, so the larger sizes get only the longest hint."""
        visit = menu._visits[-1]
        first, rows = visit.selected, visit.rows
        longest = max(rows, key=lambda row: len(row.hint))
        for visit.selected in rows:
            self.look(menu, SIZES if visit.selected is longest else SIZES[:1])
        visit.selected = first

    def look_at_choices(self, menu):
        """Each row's longest reading."""
        for row in menu.page.rows():
            if type(row) is Selector and row.name not in ("style", "length"):  # slow to picture
                usual = row.value
                longest = max(row.values, key=lambda value: len(row.words.get(value, str(value))))
                setattr(row.owner, row.name, longest)
                self.look(menu, SIZES[:1])
                setattr(row.owner, row.name, usual)

    def saw(self, *parts):
        assert [part for part in parts if not any(part in each for each in self.words)] == []


@pytest.fixture
def eye(monkeypatch, kinds):
    eye = Eye()
    watch_the_drawing(monkeypatch)
    name_tags._tag.cache_clear()
    monkeypatch.setattr(Window, "surface", property(lambda _: eye.page))
    monkeypatch.setattr(Window, "show", lambda *_: 0.0)
    yield eye
    name_tags._tag.cache_clear()
    assert not eye.faults, "\n".join(f"{size}: {fault}" for fault, size in eye.faults.items())
    assert kinds <= eye.kinds


@pytest.fixture
def screen_for(window):
    with ExitStack() as stack:
        yield lambda live: RaceScreen(
            window,
            live,
            stack.enter_context(Recorder(live.race)),
            {*Exit} - {Exit.QUIT, Exit.END_LESSON},
        )


def advance(screen, steps):
    for _ in range(steps):
        screen.broadcast.feed.step()
        screen.broadcast.observe()


def crowd(screen):
    """Two notices, and a long word from the screen itself."""
    show = screen.broadcast
    for notice in (
        "10 s penalty · Maximiliane Wolf · causing a collision",
        "It is starting to rain",
    ):
        show._commentary.tell(show.feed.time, notice)
    screen.flash(LONG_NEWS)


def descendants(kind):
    return {each for child in kind.__subclasses__() for each in (child, *descendants(child))}


def test_no_screen_or_broadcast_is_left_out():
    for module in pkgutil.walk_packages(racesim.ui.__path__, "racesim.ui."):
        importlib.import_module(module.name)
    kinds = {Broadcast} | descendants(Screen) | descendants(Broadcast)
    assert {each for each in kinds if not inspect.isabstract(each)} == VISITED


@visits()
@pytest.mark.parametrize(
    ("fault", "draw"),
    [
        ("not inside", lambda canvas: canvas.text("more", 20, center=(5, 300))),
        ("cut short", lambda canvas: canvas.text("some more", 20, room=30, center=(300, 300))),
        ("covered", lambda canvas: canvas.panel(Box(110, 0, 300, 300))),
        ("covered", lambda canvas: canvas.dot((100, 100), 3, (0, 0, 255))),
        ("touches other text", lambda canvas: canvas.text("more", 20, center=(125, 105))),
    ],
)
def test_the_measure_finds_a_fault(eye, fault, draw):
    canvas = Canvas(eye.page)
    canvas.text("words", 20, center=(100, 100))
    assert eye.page.find_faults() == []
    draw(canvas)
    assert fault in eye.page.find_faults()[-1]


@visits(RaceScreen, LiveBroadcast)
@pytest.mark.parametrize("players", [1, 2])
def test_driving(eye, screen_for, oval, players):
    options = RaceOptions(laps=100, weather="rain", tire_wear=1.0, fuel=1.0)
    request = RaceRequest(TrackOptions(seed=1), options, role="race", players=players)
    race = request.prepare(PROFILES, oval)
    screen = screen_for(LiveBroadcast(race))
    crowd(screen)
    eye.look_with_help(screen)
    eye.saw(*(["KEYS FOR TWO", "Apostrophe", "Slash"] if players > 1 else ["To drive"]))

    advance(screen, 151)
    for car in race.people:
        race.drivers[car].tires = "wet"
        race._state.timings[0, car]["penalty"] = 15
        set_down(race, car, 150, 3 * (car % 2), 60)
    set_down(race, 0, oval.length + 120, 0, 60)
    advance(screen, 1)
    crowd(screen)
    eye.look_by_each_camera(screen)
    eye.saw("Blue flag", "At the next stop", "PENALTY", "rain", "Saved as", "0 m")

    for angle in (1.0, 3.0):
        for car in race.people:
            set_down(race, car, 300 + 20 * (car % 2), 0, 0, angle)
        advance(screen, 1)
        eye.look(screen)
    eye.saw("WRONG WAY")
    screen.retire(race.people[0])
    eye.look(screen)
    eye.saw("RETIRED")


@visits(RaceScreen, ReplayScreen, PhotoFinishScreen, LiveBroadcast, Broadcast)
def test_watching_forty_cars_and_their_replay(eye, screen_for, window, monkeypatch, tmp_path):
    track = racesim.generate_track(7, length=1000)
    names = ["a bot with a long name", *(f"champion {n}" for n in range(39))]
    race = racesim.Race(track, ["ace", "torcs"] * 20, laps=1, names=names, balance=True)
    screen = screen_for(LiveBroadcast(race))
    eye.look_with_help(screen)
    screen.broadcast.shows_intent = screen.broadcast.shows_rays = True
    screen.broadcast.camera.mode = Mode.FOLLOW
    for _ in range(6):  # the car is somewhere else in the picture each time
        race.step(250)
        screen.broadcast.cut()
        crowd(screen)
        eye.look(screen)
    eye.look_by_each_camera(screen)
    race.run()
    screen.broadcast.observe()
    for screen.broadcast.page in (0, 1):
        eye.look(screen)
    eye.saw("SLIPSTREAM", "RESULTS", "HANDICAP", "Page 2")

    screen.recorder.save(tmp_path / "race.replay")
    with open_replay(tmp_path / "race.replay") as playback:
        replay = ReplayScreen(window, playback)
        crowd(replay)
        eye.look_with_help(replay)
        eye.look_by_each_camera(replay)
        replay._seek(playback.last_step)
        eye.look(replay)
        eye.look_with_help(PhotoFinishScreen(window, playback, playback.results().cars[:2]))


@visits(TrialBroadcast)
def test_a_daily_trial_against_five_ghosts(eye, screen_for, monkeypatch):
    def trial(driver, ghosts=()):
        race = racesim.Race(track, [driver], laps=8, flying_start=True)
        return screen_for(TrialBroadcast(race, ghosts=ghosts))

    def drive(screen, laps):
        race = screen.broadcast.feed
        while race.views[0].progress < laps * track.length and not race.finished:
            race.step(10)
            screen.broadcast.observe()

    monkeypatch.setattr("racesim.ui.broadcast.time_trial.today_if_at", lambda _: date(2027, 1, 1))
    track = racesim.generate_track(3, style="kart", length=600)
    eye.look(trial(Person()))
    drive(first := trial("torcs"), 1.1)
    own = first.broadcast.trial.record.ghost("")
    ghosts = [own._replace(name=f"Maximiliane Wol{number}") for number in range(5)]
    eye.look_with_help(trial(Person(), ghosts))
    drive(screen := trial("ace", ghosts), 0.8)
    crowd(screen)
    eye.look_by_each_camera(screen)
    screen.broadcast.is_slowed = True
    advance(screen, 1)
    eye.look(screen)
    screen.broadcast.is_slowed = False
    drive(screen, 9)
    crowd(screen)
    eye.look(screen)
    eye.saw("Take over", "adds to", "TO BEAT", "Daily streak", "MEDAL", "Your streak", "Lap 8")


@visits(LessonBroadcast, _OneRace, _TestRace)
def test_the_lesson_and_races_with_words_of_their_own(eye, screen_for, oval):
    race = racesim.Race(LESSON.build(), [SeatedPlayer()], laps=1)
    screen = screen_for(LessonBroadcast(race))
    eye.look(screen)
    advance(screen, 151)
    set_down(race, 0, 60, 0, 90)
    advance(screen, 1)
    crowd(screen)
    eye.look(screen)
    screen.retire(0)
    eye.look(screen)
    eye.saw("BRAKE", "corners on the road")
    for kind in (_OneRace, _TestRace):
        screen = screen_for(kind(race := racesim.Race(oval, ["ace"], laps=1)))
        eye.look(screen)
        race.run()
        eye.look(screen)


def tour(eye, *routes):
    """Look at the menu's page, and at each along some routes from there."""
    menu = yield from until(MenuScreen)
    eye.look_at_rows(menu)
    first = menu.selected
    for route in routes:
        for label in route:
            menu.select(label)
            assert menu.selected.label == label
            yield from until(MenuScreen, K_RETURN)
            eye.look_at_rows(menu)
            eye.look_at_choices(menu)
        for _ in route:
            yield from until(MenuScreen, K_ESCAPE)
    menu.select(first.label)
    return menu


def choose(menu, label, kind=MenuScreen):
    menu.select(label)
    return until(kind, K_RETURN)


@visits(MenuScreen)
def test_the_menus(eye, play, tmp_path):
    with CareerFile().changing() as career:
        career.trophies = {cup.name: Trophy(1, "expert") for cup in CUPS[:-2]}

    def script():
        (yield from until(RaceScreen)).broadcast.feed.step(200)
        press(pygame.K_k)
        press(K_ESCAPE)
        pause = yield from tour(eye, ["Retire"], ["Options", "Player 1"])
        yield from choose(pause, "New track")
        yield from choose((yield), "Yes, new track")
        yield from tour(eye)
        yield from until(RaceScreen, K_ESCAPE)
        press(pygame.K_m)
        main = yield from tour(
            eye,
            ["Championship"],
            ["Race", "Weather, rules and rivals…"],
            ["Time trial", "Track file…"],
            ["Train an AI"],
            ["Replays"],
            ["Medals"],
            ["Ghosts"],
        )
        main.trouble = f"cannot read {LONG_NEWS}: it is damaged. " * 2
        eye.look_with_help(main)
        question = yield from choose(main, "Career")
        yield from tour(eye)
        yield from choose(question, "Yes, leave the race")
        yield from tour(eye)
        eye.saw("won at level 100", "after a podium")

    play(script, "--drive", *SMALL)


@visits(MenuScreen, QualifyingBroadcast, SeasonBroadcast)
def test_a_season(eye, play, home):
    def session():
        screen = yield from until(RaceScreen, K_RETURN)
        eye.look(screen)
        race = screen.broadcast.feed
        for car in race.people:
            screen.retire(car)
        race.run()
        screen.broadcast.observe()
        yield from until(RaceScreen, ready=lambda it: it is screen)
        eye.look(screen)
        yield from until(MenuScreen, K_RETURN)

    def script():
        yield from tour(eye, ["The track"], ["Calendar"])
        yield from session()
        yield from tour(eye)
        yield from session()
        yield from tour(eye, ["Final standings"])
        eye.saw("TIMES TO BEAT", "THE GRID", "CHAMPION", "POINTS")

    home.mkdir()
    names = (
        f'{table}_player.name = "{each.name}"'
        for table, each in zip(("first", "second"), PROFILES, strict=True)
    )
    (home / "settings.toml").write_text("\n".join(names), "utf-8")
    play(script, "championship", "--players", 2, "--qualifying", "--races", 1, *SMALL)


@visits(TimedRunBroadcast)
def test_a_timed_run(eye, screen_for):
    season = CareerFile().load().season_for(CUPS[2], PROFILES[0])
    season.rounds = [msgspec.structs.replace(season.round, laps=2)]
    season.qualify_rivals()
    with at_the_wheel():
        screen = screen_for(TimedRunBroadcast(season))
    race = screen.broadcast.feed
    for is_due in (lambda: True, lambda: race.views[0].lap == 2, lambda: race.finished):
        while not is_due():
            race.step(100)
        screen.broadcast.observe()
        eye.look(screen)
    eye.saw("TIMES TO BEAT", "AFTER LAP 1", "POINTS", "your level")


@visits(MenuScreen, QualifyingBroadcast)
def test_a_long_season_in_a_cup(eye, play, screen_for):
    def script():
        yield from tour(eye, ["Calendar"], ["Begin the cup again"])
        yield from choose((yield from until(MenuScreen, K_ESCAPE)), "Medals")
        yield from tour(eye)
        eye.saw("Rival", f"R{MOST_RACES - 1}", "to win one")

    season = CareerFile().load().season_for(CUPS[0], PROFILES[0])
    eye.look(
        screen_for(QualifyingBroadcast(season.qualifying_run(season.players), {"Ricochet": 61}))
    )
    race = season.next_race()
    race.retire(race.people[0])
    season.rounds, season.races = season.rounds[:1] * MOST_RACES, [race.run()] * (MOST_RACES - 1)
    with CareerFile().changing() as career:
        career.has_had_lesson = True
        career.note(CUPS[0], season)
    play(script, "career")


@visits(MenuScreen, SeasonBroadcast, ReplayScreen)
def test_a_career_is_spared_the_words_of_those_who_watch_bots(eye, play, monkeypatch):
    def script():
        yield from tour(eye, ["The track"])
        screen = yield from until(RaceScreen, K_RETURN)
        eye.look(screen)
        race = screen.broadcast.feed
        screen.retire(race.people[0])
        race.run()
        screen.broadcast.observe()
        assert any(car.handicap for car in race.results().cars)
        eye.look((yield from until(RaceScreen)))
        replay = yield from until(ReplayScreen, pygame.K_b)
        replay.broadcast.follow(0)
        eye.look(replay)

    del eye.pages[1:]  # the words are the same at any size
    cup = next(each for each in CUPS if each.car == "tenth")
    with CareerFile().changing() as career:
        career.has_had_lesson = True
        career.trophies = {each.name: Trophy(1, 50) for each in CUPS[: CUPS.index(cup)]}
        season = career.season_for(cup, PROFILES[0])
    season.difficulty, season.level, season.roster = "expert", None, season.roster[-4:]
    season.rounds = [replace(season.rounds[0], laps=1)]
    monkeypatch.setattr(Career, "season_for", lambda *_: season)
    monkeypatch.setattr(Window, "set_title", lambda _, title: eye.words.add(title))
    play(script, "career")
    jargon = re.compile(rf"\b({'|'.join(RACERS)}|seed|kg|handicap|tenth)\b", re.IGNORECASE)
    assert list(filter(jargon.search, eye.words)) == []


@visits(EditorScreen)
def test_the_editor(eye, play):
    def script():
        editor = yield from until(EditorScreen)
        eye.look_with_help(editor)
        for key in (pygame.K_m, pygame.K_o, pygame.K_s, pygame.K_c):
            press(key)
            yield from tour(eye)
            yield from until(EditorScreen, K_ESCAPE)
        yield from until(EditorScreen, pygame.K_b)
        places = editor.bench.design.places
        editor.note = f"{LONG_NEWS}. It is in the menu, among the tracks. " * 2, (255, 0, 0)
        for place in (places[0], places[0] + 9000j, places[0] - 9000j, places[0] - 9000):
            editor.trouble = editor.bench.design, place
            eye.look(editor)
        press(K_ESCAPE)
        yield from choose((yield from tour(eye)), "Go on editing", EditorScreen)
        yield from until(EditorScreen, pygame.K_z)

    play(script, "edit", "--seed", 7, "--length", 1000)


@visits(TrainingScreen)
@pytest.mark.parametrize("brain", ["neural", "sensor"])
def test_training(eye, play, brain):
    def script():
        while not (screen := (yield)).shown:
            time.sleep(0.02)  # or these frames would starve the thread that breeds
        eye.look_with_help(screen)
        screen.flash(LONG_NEWS)
        eye.look_by_each_camera(screen)

    play(script, "train", "--brain", brain, *SMALL[:4], "--population", 8, "--generations", 1)


@visits()
def test_what_is_shown_outside_a_screen(eye, window, monkeypatch, short_track):
    def one_frame(show, *arguments):
        with pytest.raises(WindowClosed):
            show(window, *arguments)

    def close(*_):
        raise WindowClosed

    monkeypatch.setattr(Window, "show", close)
    monitor, views = Monitor(in_window=False), racesim.Race(short_track, ["ace"]).views
    eye.look_at(lambda: monitor._draw(eye.page, views, 0), followed=[0])
    eye.look_at(partial(one_frame, show_track, short_track))
    eye.look_at(partial(one_frame, show_slides, [partial(Image.new, "RGB")] * 2))
    splash = Splash("Laying out the track", TrackOptions(seed=3, length=1200))
    for jobs in ([], [SimpleNamespace(is_kept=True)]):
        monkeypatch.setattr("racesim.jit.workshop.batch", jobs)
        eye.look_at(lambda: splash.draw(Canvas(eye.page)))
    eye.saw("Laying out", "Compiling")
