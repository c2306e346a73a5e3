"""One player's share of the keyboard and the gamepads."""

from dataclasses import dataclass

import pygame

from racesim.drivers.person import Keys
from racesim.game.players import KEY_FIELDS, Profile
from racesim.ui.hud.advice import KeyNames
from racesim.ui.platform.keyboard import bindings_of, describe_keys
from racesim.ui.platform.window import Window

# What a player does with one press, and the key that a gamepad's button for it stands for
BUTTONS = {"recover": pygame.K_BACKSPACE, "tires": pygame.K_j, "camera": pygame.K_c}
HELP_HEADINGS = "Drive", "Handbrake", "Back on the road", "Pit stop's tires", "Camera", "Gamepad"


@dataclass(frozen=True)
class PlayerControls:
    window: Window
    player: int | None
    """From 0. A player who is alone has `None`, and every device."""

    @property
    def keys(self) -> Keys:
        typed = self.window.keyboard.keys(bindings_of(self._profiles))
        return Keys(*map(max, Keys(), typed, *map(self.window.gamepads.keys, self._gamepads)))

    @property
    def key_names(self) -> KeyNames:
        ways = [*map(describe_keys, reversed(self._profiles))]
        if self._gamepads:
            ways.append("a gamepad" if self.player is None else f"gamepad {self._gamepads[0]}")
        recover, tires = self._profiles[-1].recover, self._profiles[0].tires
        return KeyNames(" or ".join(ways), recover.capitalize(), tires.capitalize())

    @property
    def help(self) -> list[tuple[str, str]]:
        """Keys and their effects, for a player who is alone."""
        names = self.key_names
        return [
            ("To drive", f"Use {names.driving}"),
            (", ".join(each.handbrake for each in self._profiles), "Handbrake"),
            (names.recover, "Back onto the road"),
            (names.tires, "Choose the tires for a pit stop"),
        ]

    @property
    def help_row(self) -> tuple[str, ...]:
        """For one of two players, under the `HELP_HEADINGS`."""
        (own,) = self._profiles
        keys = (each.capitalize() for each in (own.handbrake, own.recover, own.tires, own.camera))
        return describe_keys(own).removeprefix("the "), *keys, str(own.gamepad or "None")

    def drives_with(self, press: pygame.Event) -> bool:
        bindings = bindings_of(self._profiles)
        return any(press.scancode in bindings[action] for action in KEY_FIELDS[: len(Keys._fields)])

    def action_of(self, press: pygame.Event) -> str | None:
        """Which of `BUTTONS` this player asks for, with a key or a gamepad."""
        bindings, is_own = (
            bindings_of(self._profiles),
            getattr(press, "gamepad", 0) in self._gamepads,
        )
        for action, key in BUTTONS.items():
            if press.scancode in bindings[action] or (is_own and press.key == key):
                return action
        return None

    @property
    def _profiles(self) -> tuple[Profile, ...]:
        profiles = self.window.profiles
        return profiles if self.player is None else (profiles[self.player],)

    @property
    def _gamepads(self) -> list[int]:
        numbers = self.window.gamepads.numbers
        if self.player is None:
            return numbers
        return [each for each in numbers if each == self._profiles[0].gamepad]
