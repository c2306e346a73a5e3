"""The pages for aids, sound, and each player's name, color and keys."""

from functools import partial
from itertools import product
from typing import Any

import pygame

from racesim.game.characters import PLAYER_CALL_SIGNS
from racesim.game.looks import COLOR_NAMES, Livery
from racesim.game.players import KEY_FIELDS, LONGEST_NAME, MOST_GAMEPADS, Profile
from racesim.sim.car import load_car
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.platform.keyboard import KEY_NAMES
from racesim.ui.platform.window import Window
from racesim.ui.screens.menu.pictures import draw_showroom_car
from racesim.ui.screens.menu.rows import Button, Page, Row, Selector, Typed, row_for, spoken

VOLUMES = [step / 10 for step in range(11)]
KEY_HINT = "Press Enter, and then the new key"
SWITCHES = {
    "steering_aid": "Makes up for too much steering or too little. It takes no corner by itself",
    "stability_aid": "Anti-lock brakes, traction control and countersteer, for Drift handling",
    "shake": "Of the camera, on curbs and in hits",
    "racing_line": "Shows the way round, in red where you need to brake",
    "fullscreen": "F11 switches it at any time",
    "sound": "X switches it during a race",
}


def options_button(window: Window, hint: str = "Aids, sound, names, colors and keys") -> Button:
    return Button("Options", hint, partial(_options_page, window))


def _options_page(window: Window) -> Page[Any]:
    rows: list[Row] = [
        Button(
            f"Player {player + 1}",
            "Name, color, keys and gamepad",
            partial(_player_page, window, player),
        )
        for player in range(len(window.profiles))
    ]
    hint = "Slows your car for corners and for other cars. You are quicker without it"
    words = {True: "On easy", "always": "Always", False: "Off"}
    rows.append(row_for(window.player, "braking_aid", hint, [*words], words))
    rows += [row_for(window.player, name, hint) for name, hint in SWITCHES.items()]
    rows.append(Selector("Volume", "", window.player, "volume", VOLUMES, pattern="{:.0%}"))
    return Page("Options", lambda: rows)


def identity_rows(profile: Profile, label: str = "Name") -> list[Row]:
    hint = "Type a name, or pick a call sign with Left and Right"
    names, unnamed = ("", *PLAYER_CALL_SIGNS), {"": "(type one)"}
    return [
        Typed(label, hint, profile, "name", names, unnamed, longest=LONGEST_NAME),
        Selector("Color", "Of your car", profile, "color", COLOR_NAMES),
    ]


def _player_page(window: Window, player: int) -> Page[Any]:
    profile, car = window.profiles[player], load_car()
    hint = "For two players. Alone, you can drive with any gamepad and either set of keys"
    rows = [
        *identity_rows(profile),
        Selector("Gamepad", hint, profile, "gamepad", range(MOST_GAMEPADS + 1), {0: "None"}),
        *(KeyRow(window.profiles, profile, name) for name in KEY_FIELDS),
    ]

    def draw(canvas: Canvas, box: Box) -> None:
        livery = Livery(COLOR_NAMES.index(profile.color), player + 1)
        canvas.panel(box, (*palette.GAUGE, 235))
        draw_showroom_car(canvas, (box.centerx, box.centery - 30), 0.7 * box.width, car, livery)
        name = profile.name or f"Player {player + 1}"
        canvas.text(name, 44, bold=True, room=box.width, center=(box.centerx, box.bottom - 80))

    return Page(f"Player {player + 1}", lambda: rows, picture=draw)


class KeyRow(Button):
    """Pressed, it takes the next key. Whatever had that key gets this row's old one."""

    def __init__(self, everyone: tuple[Profile, ...], profile: Profile, name: str) -> None:
        super().__init__(spoken(name), KEY_HINT, self._listen)
        self._everyone, self._profile, self._name = everyone, profile, name
        self._is_listening = False

    @property
    def reading(self) -> str:
        return "Press a key" if self._is_listening else getattr(self._profile, self._name)

    def take(self, press: pygame.Event) -> bool:
        if not self._is_listening or press.key == pygame.K_RETURN:
            return False
        self._is_listening = False
        if press.key != pygame.K_ESCAPE and (new := KEY_NAMES.get(press.scancode)):
            old = getattr(self._profile, self._name)
            for (number, profile), name in product(enumerate(self._everyone, 1), KEY_FIELDS):
                if getattr(profile, name).capitalize() == new != old:
                    setattr(profile, name, old)
                    self.hint = f"Player {number} used {new} for {spoken(name)}, and now has {old}"
            setattr(self._profile, self._name, new)
        return True

    def _listen(self) -> None:
        self._is_listening, self.hint = True, KEY_HINT
