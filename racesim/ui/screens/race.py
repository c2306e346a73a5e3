"""Watching or driving one race."""

import logging
from collections.abc import Collection, Sequence
from datetime import datetime
from pathlib import Path

import pygame
from msgspec.structs import replace

from racesim.drivers.outside.scr.driver import Scr
from racesim.drivers.person import Person
from racesim.game.ghosts import Ghost, load_ghosts, send
from racesim.game.players import MOST_PLAYERS
from racesim.race.replay.archive import SUFFIX
from racesim.race.replay.recorder import Recorder
from racesim.support.home import data_folder
from racesim.support.writing import new_file
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.broadcast.time_trial import TrialBroadcast
from racesim.ui.draw.canvas import Canvas
from racesim.ui.hud import cards
from racesim.ui.hud.advice import TIRE_CHOICES
from racesim.ui.platform.controls import HELP_HEADINGS, PlayerControls
from racesim.ui.platform.window import Window
from racesim.ui.screens.broadcast import BroadcastScreen
from racesim.ui.screens.exits import Exit
from racesim.ui.screens.menu.rows import Page, leads_to
from racesim.ui.screens.menu.screen import MenuScreen
from racesim.ui.screens.menu.signing import has_name, signing_page
from racesim.ui.screens.photo_finish import close_finish
from racesim.ui.screens.screen import Command, Result, on, toggle
from racesim.ui.screens.viewer import PACES

ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER)
HOW_TO_START = "Press a driving key or a trigger to start"

log = logging.getLogger(__name__)


class RaceScreen(BroadcastScreen[Exit]):
    escape = "Pause menu"

    def __init__(
        self,
        window: Window,
        live: LiveBroadcast,
        recorder: Recorder,
        exits: Collection[Exit] = (),
        players: Sequence[int] = (),
    ) -> None:
        """`exits` are those that it offers besides the replay. It takes `QUIT` at the end.

        `players` are the people's cars, the first player's first, if that is not the grid's order.
        """
        self.recorder, self.exits = recorder, exits
        self._live, self._race = live, live.race
        cars = list(players or live.race.people)[:MOST_PLAYERS]
        self._controls = {
            car: PlayerControls(window, player if cars[1:] else None)
            for player, car in enumerate(cars)
        }
        if cars[1:]:
            live.split_for(cars)
        self._difficulty = live.race.results().options.get("difficulty")
        self.dropped: tuple[Ghost, ...] = ()
        self._is_over = live.race.finished
        self._awaits_driver = isinstance(live, TrialBroadcast) and live.is_first_try
        super().__init__(window, live)

    def own_commands(self) -> list[Command]:
        live = self._live
        save_ghost = Command("G", "Save your best lap as a ghost", on(self.save_ghost, pygame.K_g))
        return [
            *(self._command_for(way) for way in Exit if way.value.key and self.offers(way)),
            Command("L", "Racing line", on(toggle(self.window.player, "racing_line"), pygame.K_l)),
            Command("Enter", "Skip to the results, and go on", on(self._go_on, *ENTER)),
            Command("K", "Keep its replay in a file", on(self.keep_replay, pygame.K_k)),
            *([save_ghost] if self.is_trial else []),
            *super().own_commands(),
            Command("V", "Show what a bot sees", on(toggle(live, "shows_rays"), pygame.K_v)),
            Command("I", "Show what a bot plans", on(toggle(live, "shows_intent"), pygame.K_i)),
        ]

    def draw_help(self, canvas: Canvas, commands: list[Command]) -> None:
        if len(self._controls) < MOST_PLAYERS:
            alone = PlayerControls(self.window, None)
            cards.draw_help(canvas, [*alone.help, *(each[:2] for each in commands)])
            return
        table: list[tuple[str, ...]] = [("", *HELP_HEADINGS)]
        table += [(self._live.views[car].name, *it.help_row) for car, it in self._controls.items()]
        # Each has a camera key of their own, and the cameras stay with them.
        taken = {pygame.K_c, pygame.K_TAB}
        shared = [each[:2] for each in commands if not taken & each.actions.keys()]
        cards.draw_help(canvas, shared, table)

    def tab_command(self) -> Command:
        if not isinstance(self._live, TrialBroadcast):
            return super().tab_command()
        compare = on(self._live.trial.choose_next_target, pygame.K_TAB)
        return Command("Tab", "Compare with another ghost", compare)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and self._is_a_players_key(event):
            return
        super().handle(event)
        if event.type in (pygame.WINDOWFOCUSLOST, pygame.CONTROLLERDEVICEREMOVED):
            self.hold_for_person()

    def take_ghosts(self, paths: list[Path]) -> None:
        if not self.offers(Exit.GHOSTS):
            super().take_ghosts(paths)
        else:
            with self.flashing_errors():
                self.dropped = load_ghosts(paths)
                self.leave(Exit.GHOSTS)

    def hold_for_person(self) -> None:
        self.paused |= bool(self.racing_people)

    def state(self) -> str:
        prompt = HOW_TO_START if self._awaits_driver else ""
        return self._waiting_notice() or super().state() or prompt

    def play(self, seconds: float) -> None:
        race = self._race
        self._read_controls()
        if not self.racing_people or any(any(each.keys) for each in self._controls.values()):
            self._awaits_driver = False
        waits = self._awaits_driver or self._waiting_notice()
        race_seconds = 0.0 if waits else self.race_seconds(seconds)
        for _ in self.due_steps(race_seconds):
            race.step()
            self._live.is_slowed = self.paused or self.pace < 1
            self._live.observe()
            if self._waiting_notice():
                break
        if race.finished:
            self.pace = 1.0
            if Exit.QUIT in self.exits:
                self.leave(Exit.QUIT)
            elif not self._is_over and close_finish(race.results()):
                self.leave(Exit.PHOTO_FINISH)
        self._is_over = race.finished
        self.present(race_seconds)

    def retire(self, car: int) -> None:
        self._race.retire(car)
        self._race.step()
        self._live.observe()
        self.paused = False

    def offers(self, way: Exit) -> bool:
        """An exit may be withdrawn while the race is on."""
        return way is Exit.REPLAY or way in self.exits

    @property
    def may_slow(self) -> bool:
        """Not where a person's result counts for a season."""
        return not (self.racing_people and Exit.GO_ON in self.exits)

    @property
    def is_trial(self) -> bool:
        return isinstance(self._live, TrialBroadcast)

    @property
    def racing_people(self) -> list[int]:
        return [car for car in self._race.people if self._race.views[car].status == "running"]

    @property
    def is_at_stake(self) -> bool:
        """Whether leaving now would throw a person's race away. Practice is none."""
        is_practice = self.is_trial or self.offers(Exit.END_LESSON)
        return bool(self.racing_people) and not is_practice and self._race.time > 0

    def _is_a_players_key(self, press: pygame.Event) -> bool:
        """Does what it asks. Such a key may be one that types the letter of a command."""
        for viewpoint, (car, controls) in enumerate(self._controls.items()):
            action, driver = controls.action_of(press), self._race.drivers[car]
            if action == "camera":
                self.next_camera(viewpoint)
            elif action == "recover" and self.racing_people:
                self._race.rescue(car)
            elif action == "tires" and self.racing_people and isinstance(driver, Person):
                self._next_tires(car, driver)
            elif self.racing_people and controls.drives_with(press):
                self._awaits_driver = False  # a tap may be over before the frame reads the keys
            else:
                continue
            return True
        return False

    def _next_tires(self, car: int, person: Person) -> None:
        if not self._race.track.pit_lane:
            self.flash("This track has no pits")
        elif self._race.views[car].service_time_left:
            self.flash("Too late to choose: the crew is at work")
        else:
            choices = [*TIRE_CHOICES]
            person.tires = choices[(choices.index(person.tires) + 1) % len(choices)]

    def _waiting_notice(self) -> str | None:
        """A race that stepped now would wait for an SCR client, and freeze the window."""
        outside = [each for each in self._race.drivers if isinstance(each, Scr)]
        absent = [each for each in outside if self._race.time < 0 and not each.is_connected()]
        return absent[0].notice if absent else None

    def _read_controls(self) -> None:
        window = self.window
        is_lesson, aids = self.offers(Exit.END_LESSON), window.player.aids(self._difficulty)
        aids = replace(aids, braking=False) if is_lesson else aids
        self._live.shows_line = window.player.racing_line or is_lesson
        for car, controls in self._controls.items():
            self._live.key_names[car] = controls.key_names
            if isinstance(driver := self._race.drivers[car], Person):
                driver.keys, driver.aids = controls.keys, aids

    def _command_for(self, way: Exit) -> Command:
        label, _, key, _ = way.value
        action = on(lambda: self.leave(way) if self.offers(way) else None, pygame.key.key_code(key))
        return Command(key, label, action)

    def _go_on(self) -> None:
        if self.offers(Exit.END_LESSON):
            self.leave(Exit.END_LESSON)
        elif self._race.finished:
            self.leave(next((way for way in self.exits if way in (Exit.GO_ON, Exit.EDITOR)), None))
        elif not self.racing_people:
            self.pace, self.paused = PACES[-1], False

    def keep_replay(self) -> None:
        with self.flashing_errors():
            with new_file(data_folder("replays"), f"{datetime.now():%Y-%m-%d}", SUFFIX) as path:
                self.recorder.save(path)
            log.warning("The replay is saved as %s", path)
            self.flash(f"Saved as {path}")

    def save_ghost(self) -> None:
        assert isinstance(self._live, TrialBroadcast)
        player, record = self.window.profiles[0], self._live.trial.record
        if record.lap and not has_name(player):
            self.ask(signing_page(player, leads_to(True)))
            self.hold_for_person()
        if not (ghost := record.ghost(player.name)):
            self.flash("First drive a whole lap without leaving the road")
        elif has_name(player):
            with self.flashing_errors():
                self.flash(send(ghost))

    def ask(self, page: Page[Result]) -> Result | None:
        """Show a menu's page beside the race, which waits."""
        show = self.broadcast
        return MenuScreen(
            self.window, lambda on, _: show.draw_world(on, self.between, 0.0), page
        ).run()
