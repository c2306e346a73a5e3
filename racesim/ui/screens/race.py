"""Watching or driving one race."""

import logging
from datetime import datetime

import pygame

from racesim.drivers.person import Keys, Person
from racesim.drivers.scr import Scr
from racesim.game.home import data_folder
from racesim.race.replay.archive import SUFFIX
from racesim.race.replay.recorder import Recorder
from racesim.support.errors import InputError
from racesim.support.files import free_path
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.platform.keyboard import DRIVING
from racesim.ui.platform.window import Window
from racesim.ui.screens.broadcast import BroadcastScreen
from racesim.ui.screens.screen import Command, on, toggle
from racesim.ui.screens.viewer import PACES

log = logging.getLogger(__name__)


class RaceScreen(BroadcastScreen):
    def __init__(
        self,
        window: Window,
        live: LiveBroadcast,
        recorder: Recorder,
        stays: bool = True,
        can_change: bool = True,
    ) -> None:
        """Unless the screen `stays`, it is done as soon as the race is.

        Unless it `can_change` the race, it has no keys that lead to another.
        """
        super().__init__(window, live)
        self._live, self._race = live, live.race
        self._recorder, self._stays, self._can_change = recorder, stays, can_change

    def own_commands(self) -> list[Command]:
        live = self._live
        changes = [
            Command("J", "Join the race as a driver", on(self._join, pygame.K_j)),
            Command("M", "Menu", self.exit_key("menu", pygame.K_m)),
            Command("R", "Restart, and reload bot files", self.exit_key("restart", pygame.K_r)),
            Command("N", "New track", self.exit_key("new track", pygame.K_n)),
        ]
        return [
            *(changes if self._can_change else ()),
            Command("Arrows, WASD, ZQSD", "Drive", {}),
            Command(
                "Backspace", "Back onto the road, for 3 s", on(self._rescue, pygame.K_BACKSPACE)
            ),
            Command("L", "Racing line", on(toggle(self.window.player, "racing_line"), pygame.K_l)),
            Command("Enter", "Skip to the results", on(self._skip, pygame.K_RETURN)),
            Command("B", "Play back the race so far", self.exit_key("replay", pygame.K_b)),
            Command("K", "Keep its replay in a file", on(self._keep, pygame.K_k)),
            Command("V", "Rays", on(toggle(live, "shows_rays"), pygame.K_v)),
            Command("I", "What the driver intends", on(toggle(live, "shows_intent"), pygame.K_i)),
            *super().own_commands(),
        ]

    def handle(self, event: pygame.Event) -> None:
        # On some layouts, a driving key types the letter of a command.
        drives = event.type == pygame.KEYDOWN and event.scancode in DRIVING
        if not (drives and self._person_is_racing):
            super().handle(event)
        if event.type in (pygame.WINDOWFOCUSLOST, pygame.CONTROLLERDEVICEREMOVED):
            self.hold_for_person()

    def hold_for_person(self) -> None:
        self.paused |= self._person_is_racing

    def state(self) -> str:
        return self._awaited() or super().state()

    def play(self, seconds: float) -> None:
        race, race_seconds = self._race, 0.0 if self._awaited() else self.race_seconds(seconds)
        self._pass_on_the_players_wishes()
        for _ in self.due_steps(race_seconds):
            race.step()
            self._live.observe()
            if self._awaited():
                break
        if race.finished:
            self.pace = 1.0
            if not self._stays:
                self.leave("quit")
        self.present(race_seconds)

    @property
    def _person_is_racing(self) -> bool:
        person = self._race.person
        return person is not None and self._race.views[person].status == "running"

    def _awaited(self) -> str | None:
        """A race that stepped now would wait for an SCR client, and freeze the window."""
        outside = [each for each in self._race.drivers if isinstance(each, Scr)]
        absent = [each for each in outside if self._race.time < 0 and not each.is_connected()]
        return absent[0].notice if absent else None

    def _pass_on_the_players_wishes(self) -> None:
        window = self.window
        self._live.shows_line = window.player.racing_line
        for driver in self._race.drivers:
            if isinstance(driver, Person):
                driver.keys = Keys(*map(max, window.keyboard.keys, window.gamepads.keys))
                driver.aids = window.player.aids

    def _join(self) -> None:
        if self._race.person is None:
            self.leave("join")

    def _skip(self) -> None:
        if not self._person_is_racing:
            self.pace, self.paused = PACES[-1], False

    def _rescue(self) -> None:
        if self._race.person is not None:
            self._race.rescue(self._race.person)

    def _keep(self) -> None:
        try:
            path = free_path(data_folder("replays"), f"{datetime.now():%Y-%m-%d}", SUFFIX)
            self._recorder.save(path)
        except InputError as error:
            self.flash(str(error))
        else:
            log.warning("The replay is saved as %s", path)
            self.flash(f"Saved as {path}")
