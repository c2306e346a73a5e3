"""Asking for a name, so that a friend knows whose ghost it is."""

from collections.abc import Callable
from typing import Any

from racesim.game.players import Profile
from racesim.support.errors import InputError
from racesim.support.text import tidy_name
from racesim.ui.screens.menu.options import identity_rows
from racesim.ui.screens.menu.rows import Button, Page

TITLE = "Your ghost"


def has_name(player: Profile) -> bool:
    return bool(tidy_name(player.name))


def signing_page(player: Profile, then: Callable[[], object]) -> Page[Any]:
    """The name becomes the player's only once it is confirmed."""
    draft = Profile()

    def sign() -> object:
        if not has_name(draft):
            raise InputError("Type a name first, or pick a call sign with Left and Right")
        player.name = tidy_name(draft.name)
        return then()

    rows = identity_rows(draft, "Your name")[:1]
    rows[0].hint = f"Your friend will see it. {rows[0].hint}"
    save = Button("Save the ghost", "The name stays in your options", sign)
    return Page(TITLE, lambda: rows, save, starts_on_row=True)
