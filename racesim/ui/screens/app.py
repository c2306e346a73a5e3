"""The way from screen to screen: races, the menu, replays and training."""

import logging
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack
from typing import Literal, TypeVar

from racesim.drivers.catalog import RACERS
from racesim.evolve.background import Background
from racesim.evolve.checkpoint import CHAMPION, TRACK, next_folder
from racesim.evolve.config import Config
from racesim.evolve.run import Evolution, make_pool
from racesim.game.request import RaceRequest
from racesim.game.settings import Preferences
from racesim.race.files import RaceFiles
from racesim.race.replay.recorder import Recorder
from racesim.race.results import Results
from racesim.support.errors import Failures, InputError
from racesim.track.options import TrackOptions
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.broadcast.time_trial import TrialBroadcast
from racesim.ui.draw.camera import Camera, Mode
from racesim.ui.hud.training_charts import sum_up
from racesim.ui.platform.window import Window, WindowClosed
from racesim.ui.screens.menu import MenuScreen
from racesim.ui.screens.race import RaceScreen
from racesim.ui.screens.replay import play_back
from racesim.ui.screens.screen import Exit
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
        """The files are for the first race that is finished. Unless it `stays`, that is all."""
        self._window, self._preferences = window, preferences
        self._report, self._files, self._stays = report, files, stays
        self.failures = Failures()
        self._cameras: dict[Mode, Camera] = {}  # by the mode that each began in

    def play(self, first: RaceRequest) -> None:
        """Until someone leaves. Only what is wrong with the first race is raised."""
        request: RaceRequest | None = first
        while request:
            try:
                request = self._race(request)
            except InputError as error:
                if request is first or request is None:
                    raise
                request = _unless_quit(self._menu(request, str(error)))

    def train(self, evolution: Evolution, pool: Executor) -> None:
        self._window.wait_for(evolution.warm_up, "Laying out the tracks")
        with Background(evolution, pool) as background:
            screen = TrainingScreen(self._window, background)
            while True:
                self._window.set_title(f"training in {evolution.folder}")
                if (way := _unless_quit(screen.run())) == "back":
                    return
                if evolution.state.champion:
                    self.play(self._for_champion(evolution, joins=way == "join"))

    def _race(self, request: RaceRequest) -> RaceRequest | None:
        """Returns the next."""
        live = self._window.wait_for(lambda: self._prepare(request), "Laying out the track")
        race = live.race
        with race, ExitStack() as files, Recorder(race) as recorder:
            files.enter_context(self._files.writing(race))
            screen = RaceScreen(self._window, live, recorder, self._stays)
            way = self._stay(screen, request, recorder)
            with self.failures.noted():
                files.close()
        if race.finished:
            self._files = RaceFiles()
        if race.finished or (not self._stays and way in ("quit", "back")):
            self._report(race.results())
        match _unless_quit(way):
            case "restart":
                return request.again()
            case "new track":
                return request.elsewhere()
            case "join":
                return request.joined(self._preferences.choices.difficulty)
            case RaceRequest() as chosen:
                return chosen
        return None

    def _prepare(self, request: RaceRequest) -> LiveBroadcast:
        mode = Mode.DIRECTOR if request.guest is None else Mode.FOLLOW
        mode = mode if request.role == "watch" else Mode.CHASE
        kind = TrialBroadcast if request.role == "time trial" else LiveBroadcast
        camera = self._cameras.setdefault(mode, Camera(mode))
        live = kind(request.prepare(self._window.player.aids), camera)
        if request.guest is not None:
            live.followed = request.guest
        return live

    def _stay(
        self, screen: RaceScreen, request: RaceRequest, recorder: Recorder
    ) -> Exit | RaceRequest:
        """The menu and the replay lead back to the race, which waits for them."""
        while True:
            self._window.set_title(screen.broadcast.feed.track.name)
            if (way := screen.run()) not in ("menu", "replay"):
                return way
            onward = self._menu(request) if way == "menu" else play_back(screen, recorder)
            if onward and onward != "back":
                return onward
            screen.hold_for_person()

    def _menu(self, last: RaceRequest, trouble: str = "") -> RaceRequest | Literal["quit"] | None:
        choices = self._preferences.choices
        while True:
            self._window.set_title("menu")
            screen = MenuScreen(self._window, choices, last.where, trouble)
            way = screen.run()
            self._preferences.save()
            if way != "start":
                return "quit" if way == "quit" else None
            if choices.mode != "train":
                return choices.request(choices.mode, screen.where, last)
            try:
                self._train_as_chosen()
            except InputError as error:
                trouble = str(error)
            except WindowClosed:
                return "quit"

    def _train_as_chosen(self) -> None:
        choices = self._preferences.choices
        config = Config(
            brain=choices.brain, seed=choices.seed or 0, physics=choices.physics, car=choices.car
        )
        folder = next_folder(config.brain)
        evolution = self._window.wait_for(lambda: Evolution.begin(folder, config), "")
        try:
            self.train(evolution, make_pool())
        finally:
            for line in sum_up(evolution):
                log.warning(line)

    def _for_champion(self, evolution: Evolution, joins: bool) -> RaceRequest:
        config, champion = evolution.state.config, str(evolution.folder / CHAMPION)
        where = TrackOptions(track=str(evolution.folder / TRACK) if config.track else None)
        rules = {"physics": config.physics, "car": config.car}
        rivals = [] if joins else list(RACERS)
        return RaceRequest(
            where.settled(), rules, [champion, *rivals], role="race" if joins else "watch"
        )


def _unless_quit(way: Way | Literal["quit"]) -> Way:
    if way == "quit":
        raise WindowClosed
    return way
