"""The way from screen to screen: races, the menu, replays and training."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import pygame

from racesim.drivers.built_in.catalog import RACERS
from racesim.editor.files import Opened
from racesim.evolve.background import Background
from racesim.evolve.checkpoint import CHAMPION, TRACK
from racesim.evolve.config import Config
from racesim.evolve.run import Evolution, make_pool
from racesim.game.career.progress import CareerFile
from racesim.game.championship.saves import SavedSeason
from racesim.game.ghosts import load_ghosts
from racesim.game.next_race import NextRace
from racesim.game.preferences import Preferences
from racesim.game.request import RaceRequest, Role, trial_against
from racesim.options import RaceOptions
from racesim.race.files import RaceFiles
from racesim.race.race import Race
from racesim.race.results import Results
from racesim.support.errors import Failures, InputError
from racesim.track.options import TrackOptions
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.broadcast.time_trial import TrialBroadcast
from racesim.ui.draw.camera import Camera, Mode
from racesim.ui.hud.training_charts import sum_up
from racesim.ui.platform.window import Window, WindowClosed
from racesim.ui.screens.career import CareerFlow
from racesim.ui.screens.editor.flow import EditorFlow, edit_track
from racesim.ui.screens.exits import WAITING_RACE_LOST, Exit
from racesim.ui.screens.menu.backdrop import Backdrop
from racesim.ui.screens.menu.career import CareerWay
from racesim.ui.screens.menu.main import main_page
from racesim.ui.screens.menu.rows import leads_to, second_thoughts
from racesim.ui.screens.menu.screen import MenuScreen
from racesim.ui.screens.menu.styles import style_page
from racesim.ui.screens.race import RaceScreen
from racesim.ui.screens.replay import play_file
from racesim.ui.screens.run_race import run_race
from racesim.ui.screens.season import SeasonFlow
from racesim.ui.screens.training import TrainingScreen

Event = RaceRequest | SavedSeason | CareerWay

log = logging.getLogger(__name__)


class App:
    def __init__(
        self,
        window: Window,
        preferences: Preferences,
        report: Callable[[Results], None],
        files: RaceFiles = RaceFiles(),
        stays: bool = True,
    ) -> None:
        """`files` record the first race that finishes. Unless the app `stays`, it then ends."""
        self._window, self._preferences = window, preferences
        self._report, self._files, self._stays = report, files, stays
        self.failures, self._is_training = Failures(), False
        self._career = CareerFile()
        self._cameras: dict[Mode, Camera] = {}  # by the mode that each began in
        self._last_try: TrialBroadcast | None = None  # of a time trial that is being restarted

    def play(self, first: Event) -> None:
        """Until someone leaves. Only what is wrong with the first race or season is raised."""
        event: Event | None = first
        last = first if isinstance(first, RaceRequest) else _any_race()
        is_first = True
        while event:
            try:
                if isinstance(event, RaceRequest):
                    last, event = event, self._race(event)
                else:
                    event = self._compete(event) or (self._menu(last) if self._stays else None)
            except InputError as error:
                if is_first:
                    raise
                event = self._menu(last, trouble=str(error))
            is_first = False

    def train(self, evolution: Evolution, pool: Executor) -> None:
        self._window.wait_for(evolution.warm_up, "Laying out the tracks")
        with Background(evolution, pool) as background:
            screen = TrainingScreen(self._window, background)
            while True:
                self._window.set_title(f"training in {evolution.folder}")
                if not (role := screen.run()):
                    return
                if evolution.state.champion:
                    self._race_champion(self._for_champion(evolution, role))

    def _compete(self, event: SavedSeason | CareerWay) -> Event | None:
        """Returns what comes next, unless that is the menu."""
        if isinstance(event, CareerWay):
            return CareerFlow(self._window, self._career).run(event)
        goes_on = SeasonFlow(self._window, event).run(shows_podium=self._stays)
        return SavedSeason(event.season.sequel()) if goes_on else None

    def _race(self, request: RaceRequest) -> Event | None:
        """Returns what comes next."""
        prepare = partial(self._prepare, request)
        live = self._window.wait_for(
            prepare, "Laying out the track", None if request.venue else request.where
        )
        exits = [Exit.RESTART, Exit.NEW_TRACK, Exit.EDIT, Exit.GHOSTS]
        exits.append(Exit.TRAINING if self._is_training else Exit.MENU)
        if not live.race.people:
            exits.append(Exit.JOIN)
        if not self._stays:
            exits.append(Exit.QUIT)

        def open_menu(screen: RaceScreen) -> Event | None:
            return self._menu(request, live.race, is_at_stake=screen.is_at_stake)

        def draw_race(surface: pygame.Surface, _: float) -> None:
            live.draw_world(surface, 1.0, 0.0)

        def choose_style(_: RaceScreen) -> RaceRequest | None:
            track = live.race.track
            menu = MenuScreen(self._window, draw_race, style_page())
            menu.select((track.style or "circuit").capitalize())
            style = menu.run()
            return request.elsewhere(style, track) if style else None

        def race_ghosts(screen: RaceScreen) -> RaceRequest | None:
            with screen.flashing_errors():
                return request.with_ghosts(screen.dropped)
            return None

        detours = {Exit.EDIT: edit_track, Exit.MENU: open_menu, Exit.NEW_TRACK: choose_style}
        detours[Exit.GHOSTS] = race_ghosts
        with self._keeping(live.race):
            way = run_race(self._window, live, exits, detours)
        match way:
            case Exit.RESTART:
                self._last_try = live if isinstance(live, TrialBroadcast) else None
                return request.again()
            case Exit.JOIN:
                return request.joined(self._preferences.choices.difficulty)
        return None if isinstance(way, Exit) else way

    @contextmanager
    def _keeping(self, race: Race) -> Iterator[None]:
        """Write its files and report its results, even if the window is closed on it."""
        is_closed = True
        with race, ExitStack() as files:
            files.enter_context(self._files.writing(race))
            with suppress(WindowClosed):
                yield
                is_closed = False
            with self.failures.noted():
                files.close()
        if race.finished:
            self._files = RaceFiles()
        if race.finished or (is_closed and not self._stays):
            self._report(race.results())
        if is_closed:
            raise WindowClosed

    def _prepare(self, request: RaceRequest) -> LiveBroadcast:
        if request.role == "watch":
            mode = Mode.DIRECTOR if request.guest is None else Mode.FOLLOW
        else:
            mode = Mode.CHASE
        camera = self._cameras.setdefault(mode, Camera(mode))
        last_try, self._last_try = self._last_try, None
        race = request.prepare(
            self._preferences.profiles, last_try.race.track if last_try else None
        )
        if request.role == "time trial":
            return TrialBroadcast(race, camera, request.ghosts, last_try)
        live = LiveBroadcast(race, camera)
        if request.guest is not None:
            live.follow(request.guest)
        return live

    def _menu(
        self,
        last: RaceRequest,
        waiting: Race | None = None,
        trouble: str = "",
        is_at_stake: bool = False,
    ) -> Event | None:
        """Returns `None` only to go back to a race that is `waiting`."""
        window, next_race = self._window, NextRace(self._preferences.choices, last)
        if waiting:
            next_race.take_after(waiting)
        track = waiting.track if waiting else TrackOptions().settled().build()
        backdrop = window.wait_for(lambda: Backdrop(track, last.theme), "")
        page = main_page(window, next_race, self._career.load(), bool(waiting), is_at_stake)
        screen = MenuScreen(window, backdrop, page, trouble or self._career.trouble)
        screen.on_ghosts = lambda paths: trial_against(load_ghosts(paths))
        while True:
            window.set_title("menu")
            chosen = screen.run()
            try:
                match chosen:
                    case Config():
                        self._train_anew(chosen)
                    case Opened():
                        EditorFlow(window, chosen).run()
                    case Path():
                        play_file(window, chosen)
                    case RaceRequest() | SavedSeason() | CareerWay():
                        if not is_at_stake or _gives_up_race(window, backdrop):
                            return chosen
                    case None if waiting:
                        return None
            except InputError as error:
                screen.trouble = str(error)

    def _train_anew(self, config: Config) -> None:
        evolution = self._window.wait_for(lambda: Evolution.begin(None, config), "")
        try:
            self.train(evolution, make_pool())
        finally:
            for line in sum_up(evolution):
                log.warning(line)

    def _race_champion(self, request: RaceRequest) -> None:
        """Until someone asks for the way back to the training."""
        self._is_training = True
        try:
            self.play(request)
        finally:
            self._is_training = False

    def _for_champion(self, evolution: Evolution, role: Role) -> RaceRequest:
        config, champion = evolution.state.config, str(evolution.folder / CHAMPION)
        where = (
            TrackOptions(track=str(evolution.folder / TRACK))
            if config.track
            else TrackOptions(style=config.style)
        )
        options = RaceOptions(physics=config.physics, car=[config.car] if config.car else None)
        drivers = [champion, *(RACERS if role == "watch" else ())]
        return RaceRequest(where.settled(), options, drivers, has_named_drivers=True, role=role)


def _gives_up_race(window: Window, backdrop: Backdrop) -> bool:
    question = second_thoughts("Yes, leave the race", WAITING_RACE_LOST, leads_to(True))
    return bool(MenuScreen(window, backdrop, question).run())


def _any_race() -> RaceRequest:
    return RaceRequest(TrackOptions().settled(), is_default_field=True)
