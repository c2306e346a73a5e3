"""A season between its races: the standings, the grid, and what comes next."""

from racesim.drivers.built_in.catalog import RACERS
from racesim.game.championship.calendar import Round
from racesim.game.championship.points import points_for
from racesim.game.championship.roster import Competitor
from racesim.game.championship.season import Season
from racesim.game.characters import character_of
from racesim.game.circuit_names import circuit_name
from racesim.support.text import clock, counted
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.hud.panels import draw_badge

HEADING, TALLEST_ROW, PLACE_WIDTH, NAMES_WIDTH = 84, 44, 30, 350
WEATHER_WORDS = {"dry": "dry", "rain": "rain", "changing": "rain may come"}


def describe_round(round: Round) -> str:
    wear = ["tires wear"] if round.tire_wear else []
    weather = WEATHER_WORDS[round.weather]
    return " · ".join([circuit_name(round.name), counted(round.laps, "lap"), weather, *wear])


def draw_standings(canvas: Canvas, box: Box, season: Season) -> None:
    """With the places in as many of the latest races as there is room for."""
    done = len(season.races)
    title = f"AFTER ROUND {done}" if done else "THE FIELD"
    order = [season.competitor(each.name) for each in season.standings]
    title = "FINAL STANDINGS" if season.is_over else title
    rows = _draw_frame(canvas, box, season, title, order, is_ranked=done > 0)
    if not done:
        return
    shown = range(done)[-max(1, int((box.width - NAMES_WIDTH - 100) // PLACE_WIDTH)) :]
    columns = {race: box.right - 120 - PLACE_WIDTH * (done - 1 - race) for race in shown}
    headings = [*((f"R{race + 1}", x) for race, x in columns.items()), ("POINTS", box.right - 52)]
    for heading, x in headings:
        canvas.text(heading, 13, palette.FAINT_TEXT, center=(x, box.top + HEADING - 14))
    for y, standing in zip(rows, season.standings, strict=True):
        for race, x in columns.items():
            place = standing.places[race]
            color = [*palette.MEDALS.values(), palette.FAINT_TEXT][min(3, (place or 4) - 1)]
            canvas.text(str(place or "out"), 17, color, center=(x, y))
        canvas.text(str(standing.points), 22, bold=True, midright=(box.right - 52, y))
        if gained := points_for(standing.places[-1]):
            canvas.text(f"+{gained}", 14, palette.GOOD, midleft=(box.right - 46, y))


def draw_grid(canvas: Canvas, box: Box, season: Season) -> None:
    """Of those who have made their qualifying run."""
    grid = [each for each in season.grid if each.name in season.qualifying]
    title = "TIMES TO BEAT" if season.awaits_laps_from(season.players) else "THE GRID"
    rows = _draw_frame(canvas, box, season, title, grid, is_ranked=True)
    for y, each in zip(rows, grid, strict=True):
        lap = season.qualifying[each.name]
        canvas.text(clock(lap) if lap else "not clean", 20, midright=(box.right - 24, y))


def _draw_frame(
    canvas: Canvas, box: Box, season: Season, title: str, order: list[Competitor], is_ranked: bool
) -> list[float]:
    """Draws who is in each row, and returns the rows' heights."""
    height = min(TALLEST_ROW, (box.height - HEADING - 12) / len(order))
    rows = [box.top + HEADING + height * (row + 0.5) for row in range(len(order))]
    canvas.panel(box)
    canvas.text(title, 30, bold=True, midleft=(box.left + 24, box.top + 38))
    for place, (y, each) in enumerate(zip(rows, order, strict=True), start=1):
        if each.is_player:
            highlight = canvas.place(box.width - 16, height - 2, center=(box.centerx, y))
            canvas.panel(highlight, palette.HIGHLIGHT)
        if is_ranked:
            canvas.text(str(place), 19, palette.FAINT_TEXT, midright=(box.left + 40, y))
        draw_badge(canvas, each.livery, (box.left + 68, y), 1.35)
        color, room = (palette.ACCENT, 200) if each.is_player else (palette.TEXT, 90)
        canvas.text(each.name, 21, color, room=room, midleft=(box.left + 94, y))
        if not each.is_player:
            kind = "" if season.players else f"{each.driver} · "
            about = kind + RACERS[each.driver].manner, str(character_of(each.name))
            for line, shift in zip(about, (-7, 8), strict=True):
                canvas.text(line, 13, palette.FAINT_TEXT, midleft=(box.left + 188, y + shift))
    return rows
