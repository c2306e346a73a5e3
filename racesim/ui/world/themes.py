"""The places that a track can lie in."""

from typing import Literal, NamedTuple

from racesim.track.layers import Kind
from racesim.track.themes import ThemeName
from racesim.ui.draw import palette
from racesim.ui.draw.palette import CURB_RED, WHITE, Color
from racesim.ui.world import plants
from racesim.ui.world.plants import Plant

EVERYWHERE: dict[Kind, Color] = {
    "dirt": (168, 124, 80),
    "snow": (168, 184, 210),
    "deep snow": (244, 248, 253),
    "snow bank": (250, 252, 255),
    "pit lane": palette.PIT_ASPHALT,
    "pit boxes": palette.CONCRETE,
    "pit line": palette.PAINT,
    "pit limit": palette.ACCENT,
    "start": palette.PAINT,
    "check": palette.BLACK,
    "rail": palette.RAIL,
    "wall face": palette.RAIL,
    "fence": palette.CURB_RED,
}


class Theme(NamedTuple):
    ground: Color
    patches: tuple[Color, ...]
    tufts: tuple[Color, ...]
    water: Color | None
    plants: tuple[Plant, ...]
    woods_share: float
    """Of the ground."""
    verge: tuple[Color, Color]
    asphalt: Color
    curb: Color
    gravel: Color
    wall: Color
    light: Color = WHITE
    """On the track and all that stands by it."""
    setting: Literal["country", "city", "town", "airfield", "hall"] = "country"
    """In a city it is night, and there are floodlights."""
    walls: Literal["concrete", "tires", "ducts"] = "concrete"
    landmarks: tuple[str, ...] = ("crowd", "footbridge", "harbor", "fair", "grove")
    """Those that a track may draw from, by their names in `landmarks.py`."""

    @property
    def has_spectators(self) -> bool:
        """In grandstands, with marshals to look after them."""
        return self.setting not in ("airfield", "hall")

    def colors(self) -> dict[Kind, Color]:
        """Of the track's layers. A hall's floor has no lines or curbs painted on it."""
        colors: dict[Kind, Color] = {**EVERYWHERE, "verge": self.verge[0], "asphalt": self.asphalt}
        colors |= {"gravel": self.gravel, "bank": self.wall, "wall": self.wall}
        if self.setting != "hall":
            colors |= {"edge line": palette.PAINT, "curb": palette.PAINT, "curb stripe": self.curb}
        return colors


THEMES: dict[ThemeName, Theme] = {
    "parkland": Theme(
        ground=(72, 126, 62),
        patches=((66, 118, 58), (80, 134, 64), (92, 140, 62), (62, 114, 62)),
        tufts=((56, 104, 50), (104, 158, 80), (62, 112, 54), (226, 220, 130)),
        water=(62, 132, 170),
        plants=(
            Plant(plants.leafy, (44, 96, 50)),
            Plant(plants.leafy, (56, 112, 48)),
            Plant(plants.leafy, (38, 86, 58)),
            Plant(plants.leafy, (86, 122, 44)),
            Plant(plants.leafy, (170, 116, 44)),
        ),
        woods_share=0.42,
        verge=((96, 152, 74), (88, 143, 69)),
        asphalt=(66, 69, 76),
        curb=CURB_RED,
        gravel=(206, 188, 142),
        wall=(40, 62, 42),
    ),
    "desert": Theme(
        ground=(216, 168, 108),
        patches=((226, 182, 122), (204, 152, 96), (232, 192, 136), (194, 138, 90)),
        tufts=((160, 132, 74), (134, 126, 68), (186, 140, 88)),
        water=None,
        plants=(
            Plant(plants.palm, (72, 128, 60)),
            Plant(plants.cactus, (78, 130, 84), 0.5),
            Plant(plants.rock, (176, 104, 68), 0.9),
            Plant(plants.rock, (156, 110, 82), 0.5),
            Plant(plants.leafy, (134, 132, 72), 0.35),
        ),
        woods_share=0.5,
        verge=((232, 198, 146), (224, 188, 136)),
        asphalt=(84, 80, 82),
        curb=(24, 128, 168),
        gravel=(178, 112, 78),
        wall=(126, 78, 52),
        light=(255, 244, 226),
        landmarks=("crowd", "footbridge", "village", "paddock"),
    ),
    "alpine": Theme(
        ground=(222, 231, 241),
        patches=((236, 242, 249), (206, 219, 235), (243, 247, 252), (196, 210, 226)),
        tufts=((150, 162, 160), (188, 202, 220), (250, 252, 255)),
        water=(142, 194, 222),
        plants=(
            Plant(plants.conifer, (30, 78, 62)),
            Plant(plants.conifer, (40, 92, 66), 0.8),
            Plant(plants.conifer, (28, 68, 66), 0.9),
            Plant(plants.rock, (126, 134, 148), 0.7),
        ),
        woods_share=0.55,
        verge=((204, 218, 226), (192, 209, 216)),
        asphalt=(58, 64, 76),
        curb=CURB_RED,
        gravel=(146, 148, 156),
        wall=(84, 62, 48),
        light=(238, 245, 255),
        landmarks=("crowd", "footbridge", "village"),
    ),
    "city": Theme(
        ground=(28, 32, 48),
        patches=(),
        tufts=(),
        water=None,
        plants=(Plant(plants.leafy, (30, 78, 68), 0.7), Plant(plants.palm, (36, 96, 78), 0.8)),
        woods_share=0.5,
        verge=((70, 68, 74), (63, 61, 68)),
        asphalt=(128, 126, 122),
        curb=(236, 62, 140),
        gravel=(150, 136, 124),
        wall=(110, 114, 126),
        light=(150, 156, 196),
        setting="city",
        landmarks=("crowd", "footbridge", "harbor", "fair"),
    ),
}
THEMES["town"] = THEMES["parkland"]._replace(
    ground=(112, 158, 84),
    patches=(),
    tufts=(),
    water=(44, 138, 186),
    plants=(Plant(plants.palm, (64, 126, 62), 0.8), Plant(plants.leafy, (70, 122, 56), 0.6)),
    woods_share=0.8,
    verge=((176, 172, 164), (168, 164, 157)),
    asphalt=(78, 80, 88),
    wall=(226, 226, 222),
    setting="town",
    landmarks=("harbor", "footbridge", "fair", "crowd"),
)
THEMES["forest"] = THEMES["parkland"]._replace(
    ground=(44, 78, 44),
    patches=((38, 70, 42), (54, 86, 44), (66, 84, 44)),
    plants=(
        Plant(plants.leafy, (30, 74, 44)),
        Plant(plants.leafy, (44, 92, 46), 1.1),
        Plant(plants.leafy, (26, 64, 50), 0.9),
        Plant(plants.leafy, (72, 104, 42)),
        Plant(plants.rock, (122, 124, 118), 0.5),
    ),
    woods_share=0.92,
    verge=((84, 116, 56), (82, 113, 55)),
    wall=(74, 58, 40),
    landmarks=("crowd", "village", "footbridge", "grove"),
)
THEMES["karting"] = THEMES["parkland"]._replace(
    ground=(104, 170, 70),
    patches=((112, 178, 74), (98, 162, 68)),
    water=None,
    woods_share=0.26,
    asphalt=(74, 78, 88),
    curb=(30, 96, 214),
    walls="tires",
    landmarks=("paddock", "crowd", "footbridge", "fair"),
)
THEMES["airfield"] = THEMES["parkland"]._replace(
    ground=(128, 164, 78),
    patches=((120, 158, 74), (142, 172, 84), (156, 176, 92)),
    water=None,
    woods_share=0.1,
    verge=((208, 200, 182), (200, 192, 174)),
    asphalt=(66, 70, 80),
    wall=(120, 122, 126),
    setting="airfield",
    landmarks=("airplanes", "paddock", "crowd"),
)
THEMES["hall"] = THEMES["airfield"]._replace(
    ground=(52, 56, 68),
    patches=(),
    tufts=(),
    woods_share=0.0,
    verge=((206, 160, 102), (206, 160, 102)),
    asphalt=(62, 78, 112),
    curb=(246, 132, 36),
    setting="hall",
    walls="ducts",
    landmarks=("desks", "footbridge", "mats"),
)
