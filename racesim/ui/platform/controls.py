"""One player's share of the keyboard and the gamepads."""

from dataclasses import dataclass

import pygame

from racesim.drivers.person import Keys
from racesim.game.players import Profile
from racesim.ui.hud.advice import KeyNames
from racesim.ui.platform.keyboard import bindings_of, describe_keys
from racesim.ui.platform.window import Window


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
        return KeyNames(" or ".join(ways), self._profiles[-1].recover.capitalize())

    def drives_with(self, press: pygame.Event) -> bool:
        return any(press.scancode in codes for codes in bindings_of(self._profiles).values())

    def recovers_with(self, press: pygame.Event) -> bool:
        is_own_gamepad = getattr(press, "gamepad", None) in self._gamepads
        is_own_key = press.scancode in bindings_of(self._profiles)["recover"]
        return is_own_key or (is_own_gamepad and press.key == pygame.K_BACKSPACE)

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
