"""The styles of track, as the menus offer them."""

from racesim.track.styles import StyleName
from racesim.ui.screens.menu.rows import Button, Page, leads_to

ABOUT: dict[StyleName, str] = {
    "circuit": "GT cars on wide asphalt",
    "street": "Touring cars between walls, round right-angle corners",
    "rally": "Four-wheel drive on dirt or snow. With Drift handling, it slides",
    "kart": "Karts on a short, tight lap with tire walls",
    "cones": "Formula Student cars. Each cone that you hit costs 2 s",
    "indoor": "1:10 models in a hall",
}


def style_page() -> Page[StyleName]:
    rows = [Button(name.capitalize(), hint, leads_to(name)) for name, hint in ABOUT.items()]
    return Page("New track", lambda: rows)
