"""The way from screen to screen: races, the menu, replays and training."""

import logging
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack
from pathlib import Path
from typing import Literal, TypeVar

from racesim.drivers.catalog import RACERS
from racesim.editor.files import Opened
from racesim.editor.fitting import blank_design
from racesim.evolve.background import Background
from racesim.evolve.checkpoint import CHAMPION, TRACK
from racesim.evolve.config import Config
from racesim.evolve.run import Evolution, make_pool
from racesim.game.championship.saves import SavedSeason
from racesim.game.draft import Draft
from racesim.game.preferences import Preferences
from racesim.game.request import RaceRequest
from racesim.race.files import RaceFiles
from racesim.race.race import Race
from racesim.race.replay.recorder import Recorder
from racesim.race.results import Results
from racesim.support.errors import Failures, InputError
from racesim.track.options import TrackOptions
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.broadcast.time_trial import TrialBroadcast
from racesim.ui.draw.camera import Camera, Mode
from racesim.ui.hud.training_charts import sum_up
from racesim.ui.platform.window import Window, WindowClosed
from racesim.ui.screens.editor.flow import EditorFlow, edit_track
from racesim.ui.screens.menu.backdrop import Backdrop
from racesim.ui.screens.menu.main import MODES, main_page
from racesim.ui.screens.menu.screen import MenuScreen
from racesim.ui.screens.pause import attend
from racesim.ui.screens.race import RaceScreen
from racesim.ui.screens.replay import play_file
from racesim.ui.screens.screen import Exit
from racesim.ui.screens.season import SeasonFlow
from racesim.ui.screens.training import TrainingScreen

Way = TypeVar("Way")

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
        self._cameras: dict[Mode, Camera] = {}  # by the mode that each began in

    def play(self, first: RaceRequest | SavedSeason) -> None:
        """Until someone leaves. Only what is wrong with the first race or season is raised."""
        event: RaceRequest | SavedSeason | None = first
        last = first if isinstance(first, RaceRequest) else _any_race()
        while event:
            try:
                if isinstance(event, RaceRequest):
                    last, event = event, self._race(event)
                else:
                    SeasonFlow(self._window, event).run(shows_podium=self._stays)
                    event = self._menu(last) if self._stays else None
            except InputError as error:
                if event is first:
                    raise
                event = self._menu(last, trouble=str(error))

    def train(self, evolution: Evolution, pool: Executor) -> None:
        self._window.wait_for(evolution.warm_up, "Laying out the tracks")
        with Background(evolution, pool) as background:
            screen = TrainingScreen(self._window, background)
            while True:
                self._window.set_title(f"training in {evolution.folder}")
                if (way := _unless_quit(screen.run())) == "back":
                    return
                if evolution.state.champion:
                    self._race_champion(self._for_champion(evolution, joins=way == "join"))

    def _race(self, request: RaceRequest) -> RaceRequest | SavedSeason | None:
        """Returns what comes next."""
        live = self._window.wait_for(lambda: self._prepare(request), "Laying out the track")
        race = live.race
        exits: list[Exit] = ["restart", "new track", "edit"]
        exits.append("training" if self._is_training else "menu")
        if not race.people:
            exits.append("join")
        if not self._stays:
            exits.append("quit")
        with race, ExitStack() as files, Recorder(race) as recorder:
            files.enter_context(self._files.writing(race))
            screen = RaceScreen(self._window, live, recorder, exits)
            way = self._run_race_screen(screen, request, race)
            with self.failures.noted():
                files.close()
        if race.finished:
            self._files = RaceFiles()
        if race.finished or (not self._stays and way == "quit"):
            self._report(race.results())
        match _unless_quit(way):
            case "restart":
                return request.again()
            case "new track":
                return request.elsewhere()
            case "join":
                return request.joined(self._preferences.choices.difficulty)
            case RaceRequest() | SavedSeason() as chosen:
                return chosen
        return None

    def _prepare(self, request: RaceRequest) -> LiveBroadcast:
        if request.role == "watch":
            mode = Mode.DIRECTOR if request.guest is None else Mode.FOLLOW
        else:
            mode = Mode.CHASE
        kind = TrialBroadcast if request.role == "time trial" else LiveBroadcast
        camera = self._cameras.setdefault(mode, Camera(mode))
        live = kind(request.prepare(self._preferences.profiles), camera)
        if request.guest is not None:
            live.follow(request.guest)
        return live

    def _run_race_screen(
        self, screen: RaceScreen, request: RaceRequest, race: Race
    ) -> Exit | RaceRequest | SavedSeason:
        """The race waits while the main menu is open."""
        try:
            while (way := attend(screen, edit_track)) == "menu":
                if chosen := self._menu(request, race, is_at_stake=screen.is_at_stake):
                    return chosen
                screen.hold_for_person()
        except WindowClosed:
            return "quit"
        return way

    def _menu(
        self,
        last: RaceRequest,
        waiting: Race | None = None,
        trouble: str = "",
        is_at_stake: bool = False,
    ) -> RaceRequest | SavedSeason | None:
        """Returns `None` only to go back to a race that is `waiting`."""
        window, draft = self._window, Draft(self._preferences.choices, last)
        if waiting:
            draft.take_after(waiting)
        track = waiting.track if waiting else TrackOptions().settled().build()
        backdrop = window.wait_for(lambda: Backdrop(track, last.theme), "")
        screen = MenuScreen(
            window, backdrop, main_page(window, draft, bool(waiting), is_at_stake), trouble
        )
        screen.select(MODES[draft.choices.mode][0])
        while True:
            window.set_title("menu")
            way = _unless_quit(screen.run())
            self._preferences.save()
            if way == "go on" and isinstance(screen.outcome, RaceRequest | SavedSeason):
                return screen.outcome
            if way == "back" and waiting:
                return None
            try:
                if way == "race":
                    self._train_as_chosen()
                elif way == "edit":
                    EditorFlow(window, Opened(blank_design())).run()
                elif way == "go on" and isinstance(screen.outcome, Path):
                    _unless_quit(play_file(window, screen.outcome))
            except InputError as error:
                screen.trouble = str(error)

    def _train_as_chosen(self) -> None:
        choices = self._preferences.choices
        config = Config(
            brain=choices.brain, seed=choices.seed or 0, physics=choices.physics, car=choices.car
        )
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

    def _for_champion(self, evolution: Evolution, joins: bool) -> RaceRequest:
        config, champion = evolution.state.config, str(evolution.folder / CHAMPION)
        where = TrackOptions(track=str(evolution.folder / TRACK) if config.track else None)
        rules = {"physics": config.physics, "car": config.car}
        rivals = [] if joins else list(RACERS)
        drivers = [champion, *rivals]
        return RaceRequest(where.settled(), rules, drivers, role="race" if joins else "watch")


def _any_race() -> RaceRequest:
    return RaceRequest(TrackOptions().settled(), is_default_field=True)


def _unless_quit(way: Way | Literal["quit"]) -> Way:
    if way == "quit":
        raise WindowClosed
    return way
