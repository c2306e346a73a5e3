"""The styles of track, as the menus offer them."""

from racesim.track.styles import STYLES, StyleName
from racesim.ui.screens.menu.rows import Button, Page, leads_to


def style_page() -> Page[StyleName]:
    rows = [Button(name.capitalize(), each.about, leads_to(name)) for name, each in STYLES.items()]
    return Page("New track", lambda: rows)
