"""A race or a replay as it is shown: the cameras, the cars between two steps, and the panels."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

import pygame

from racesim.drivers.catalog import RACERS
from racesim.drivers.person import Person
from racesim.drivers.view import views_of
from racesim.game.engineer import Engineer
from racesim.game.looks import Looks
from racesim.race.feed import Feed
from racesim.race.gaps import Gaps
from racesim.sim.state import STEP
from racesim.ui.broadcast.commentary import Commentary
from racesim.ui.broadcast.director import Director, company
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Camera, Mode, Shot, Subject
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.shake import Shake
from racesim.ui.hud import cards, panels
from racesim.ui.hud.instruments import CarFacts, draw_instruments
from racesim.ui.hud.leaderboard import Leaderboard, neighbors
from racesim.ui.hud.name_tags import draw_name_tags, draw_own_mark
from racesim.ui.hud.panels import COLUMN, MARGIN
from racesim.ui.hud.results_card import Entrant, Grid, draw_results
from racesim.ui.world.cars import Figure, figure
from racesim.ui.world.gantry import GREEN_TIME
from racesim.ui.world.streaks import draw_streaming_ground
from racesim.ui.world.world import World

NOTICE_LINES, LOW_NOTICE_LINES = (32, 72), (280, 320)  # from the top
CLEAR_HEIGHT = 0.78  # share of the picture between the notices and the advice
CLICK_REACH = 24  # units from a car
NOTE_GAP = 6  # units
DIVIDER = 4  # units between the halves of a split screen
ENGINEER_STEPS = 10  # from one look at the cars' fuel to the next


@dataclass
class Viewpoint:
    """One picture of the race. A split screen has two."""

    camera: Camera
    followed: int
    shot: Shot | None = None
    """The last."""
    shake: Shake = field(default_factory=Shake)


class Broadcast:
    """Reads a feed and never changes it. Call `observe` after each step, and `draw` at will."""

    footer = "Home plays it again · Esc leaves"
    scores_points = False

    def __init__(self, feed: Feed, camera: Camera | None = None, gaps: Gaps | None = None) -> None:
        self.feed, self.gaps, self.page, self.shakes = feed, gaps or Gaps(), 0, False
        results, info = feed.results(), feed.views[0]._frame.info
        looks = Looks.of(results)
        self.liveries = looks.liveries
        self._names = (*looks.call_signs, *info.names[len(looks.call_signs) :])
        self._info, self._grid = (
            replace(info, names=self._names),
            _grid_of(feed, looks, self._names),
        )
        self._subtitles = {each.name: each.subtitle for each in self._grid.values()}
        self._look()
        self._world = World(feed.track, self.views[0].size, looks.liveries, looks.theme)
        self._handicaps = {self._grid[car.name].name: car.handicap for car in results.cars}
        self._director, self._leaderboard = Director(), Leaderboard(looks.liveries)
        self.viewpoints = [Viewpoint(camera or Camera(Mode.DIRECTOR), (*feed.people, 0)[0])]
        self._hardest_hit, self._steps = 0.0, 0
        self.cut()
        self._direct()

    @property
    def camera(self) -> Camera:
        return self.viewpoints[0].camera

    @property
    def followed(self) -> int:
        return self.viewpoints[0].followed

    def follow(self, car: int) -> None:
        """A split screen stays with its players."""
        if car != self.followed and len(self.viewpoints) == 1:
            old, new = self.views[self.followed], self.views[car]
            self.camera.hand_over(complex(new.x - old.x, new.y - old.y) / new.size)
            self.viewpoints[0].followed = car

    def cut(self) -> None:
        """Begin afresh, after the feed has jumped."""
        self._look()
        self._before = self._after
        self._commentary = Commentary(tells_of_others=not self.feed.people)
        self._engineers = list(map(Engineer, self.views))
        self._world.clear()
        for viewpoint in self.viewpoints:
            viewpoint.camera.cut()

    def observe(self) -> None:
        feed, followed = self.feed, [each.followed for each in self.viewpoints]
        self._before, self._steps = self._after, self._steps + 1
        self._look()
        for viewpoint in self.viewpoints:
            viewpoint.shake.observe(self.views[viewpoint.followed])
        self._world.observe(self._after, feed.events)
        self._commentary.observe(self.views, feed.events, followed)
        self._hardest_hit = max(self._hardest_hit, *(self.views[car].impact for car in followed))
        if self._steps % ENGINEER_STEPS == 0:
            for engineer, view in zip(self._engineers, self.views, strict=True):
                engineer.observe(view)
            self._direct()

    def take_hardest_hit(self) -> float:
        """Of a followed car, in m/s, since this was last asked."""
        hit, self._hardest_hit = self._hardest_hit, 0.0
        return hit

    def car_behind(self, places: int) -> int:
        """The one that is some places down the order from the followed car, or up it."""
        position = (self.views[self.followed].position - 1 + places) % len(self.views) + 1
        return [view.position for view in self.views].index(position)

    def car_at(self, canvas: Canvas, pixel: tuple[int, int]) -> int | None:
        """By its row in the standings, or where it is drawn."""
        car, shot = self._leaderboard.car_at(canvas.point(pixel)), self.viewpoints[0].shot
        if car is not None or shot is None:
            return car
        misses = [
            abs(shot.to_screen(complex(each.x, each.y)) - complex(*pixel)) for each in self.views
        ]
        reach = max(CLICK_REACH * canvas.unit, shot.scale * self.views[0].car.length)
        return misses.index(min(misses)) if min(misses) < reach else None

    def draw(self, surface: pygame.Surface, between: float = 1.0, seconds: float = 0.0) -> None:
        """`between` is 0 at the step before and 1 at this; `seconds` is the race time passed."""
        canvas, figures = Canvas(surface), self.draw_world(surface, between, seconds)
        if self.feed.finished:
            self._draw_results(canvas)
            return
        is_split = len(self.viewpoints) > 1
        sides = ("left", "right") if is_split else ("right",)
        for viewpoint, pane, side in zip(self.viewpoints, self._panes(surface), sides, strict=True):
            self._draw_panels(Canvas(pane, canvas.unit), viewpoint, figures, side)
        if not is_split:
            self._draw_board(canvas)
        panels.draw_map(canvas, figures, [figures[each.followed] for each in self.viewpoints])
        cards.draw_start_lights(canvas, self.feed.time)
        self._draw_notices(canvas, is_split)

    def draw_world(self, surface: pygame.Surface, between: float, seconds: float) -> list[Figure]:
        liveries = [*self.liveries, *[None] * (len(self._after) - len(self.views))]
        cars = zip(self._before, self._after, liveries, strict=True)
        figures = [figure(before, after, between, livery) for before, after, livery in cars]
        time, canvas = self.feed.time - (1 - between) * STEP, Canvas(surface)
        clear = 1 - 2 * (COLUMN + 2 * MARGIN) / canvas.box.width, CLEAR_HEIGHT
        for viewpoint, pane in zip(self.viewpoints, self._panes(surface), strict=True):
            star = figures[viewpoint.followed]
            others = [figures[car].pose[0] for car in company(self.views, viewpoint.followed)]
            subject = Subject(star.view, star.pose[0], others, clear)
            shot = viewpoint.camera.shoot(subject, pane.size, seconds)
            if self.shakes and viewpoint.camera.mode in (Mode.CHASE, Mode.FOLLOW):
                shot = viewpoint.shake.shaken(shot, time)
            viewpoint.shot = shot
            self._world.draw_ground(pane, shot, star.view.wetness)
            if viewpoint.camera.mode is not Mode.TRACK:
                draw_streaming_ground(pane, shot, star.view)
            self._draw_on_ground(pane, shot, viewpoint.followed, time)
            self._world.draw_cars(pane, shot, figures, time)
        if len(self.viewpoints) > 1:
            divider = canvas.place(DIVIDER, canvas.box.height, center=canvas.box.center)
            canvas.bar(divider, palette.NIGHT)
        return figures

    def _look(self) -> None:
        """Take the feed's views, under the names that the window has for the cars."""
        frame = self.feed.views[0]._frame
        if frame.info.names == self._names:
            self._after = self.feed.views + self.feed.slow_cars
        else:
            self._after = views_of(replace(frame, info=self._info))
        self.views = self._after[: frame.info.competitors]

    def _draw_results(self, canvas: Canvas) -> Box:
        results = self.feed.results()
        return draw_results(canvas, results, self._grid, self.footer, self.page, self.scores_points)

    def _draw_notices(self, canvas: Canvas, is_split: bool) -> None:
        """On a split screen, they stand above the map, where neither player looks for the road."""
        lines = LOW_NOTICE_LINES if self.feed.time <= GREEN_TIME else NOTICE_LINES
        foot = canvas.box.bottom - MARGIN - panels.MAP_HEIGHT
        for notice, y in zip(self._commentary.notices(self.feed.time), lines, strict=False):
            if is_split:
                place = canvas.box.centerx, foot - NOTE_GAP
                foot = cards.draw_note(canvas, notice, palette.TEXT, midbottom=place).top
            else:
                cards.draw_banner(canvas, notice, y)

    def _direct(self) -> None:
        if self.camera.mode is Mode.DIRECTOR:
            self.follow(self._director.choose(self.views, self.followed))

    def _panes(self, surface: pygame.Surface) -> list[pygame.Surface]:
        count = len(self.viewpoints)
        edges = [surface.width * pane // count for pane in range(count + 1)]
        return [
            surface.subsurface(left, 0, right - left, surface.height)
            for left, right in pairwise(edges)
        ]

    def _draw_panels(
        self, canvas: Canvas, viewpoint: Viewpoint, figures: list[Figure], side: str
    ) -> None:
        car, shot = viewpoint.followed, viewpoint.shot
        assert shot
        star, view = figures[car], self.views[car]
        if self._is_driven(viewpoint):
            draw_own_mark(canvas, shot, star)
        else:
            racers = figures[: len(self.views)]
            racers.sort(key=lambda each: abs(each.pose[0] - star.pose[0]))
            draw_name_tags(canvas, shot, racers, self._subtitles)
        self._draw_over_cars(canvas, shot, car, star)
        gaps = neighbors(self.views, car, self.gaps) if len(self.viewpoints) > 1 else []
        times = panels.draw_times(canvas, view, len(self.views), f"top{side}", gaps)
        about = self._handicaps[view.name], self._subtitles[view.name]
        facts = CarFacts(view.name, self.liveries[car], self._engineers[car], *about)
        draw_instruments(canvas, view, facts, f"bottom{side}")
        self._draw_messages(canvas, car, times)

    def _is_driven(self, viewpoint: Viewpoint) -> bool:
        return viewpoint.camera.mode is Mode.CHASE and viewpoint.followed in self.feed.people

    def _draw_board(self, canvas: Canvas) -> None:
        self._leaderboard.draw(canvas, self.views, self.followed, self.gaps)

    def _draw_on_ground(self, surface: pygame.Surface, shot: Shot, car: int, time: float) -> None:
        """For subclasses. `car` is the followed one."""

    def _draw_over_cars(self, canvas: Canvas, shot: Shot, car: int, star: Figure) -> None:
        """For subclasses."""

    def _draw_messages(self, canvas: Canvas, car: int, times: Box) -> None:
        """For subclasses. `times` is the panel under which there is room beside the road."""


def _grid_of(feed: Feed, looks: Looks, names: tuple[str, ...]) -> Grid:
    """A rival's kind is a subtitle, unless its name says that already."""
    kinds, grid = {car.name: car.driver for car in feed.results().cars}, {}
    for car, (view, livery, name) in enumerate(
        zip(feed.views, looks.liveries, names, strict=False)
    ):
        kind = kinds[view.name]
        subtitle = kind if kind in RACERS and not name.startswith(kind) else ""
        grid[view.name] = Entrant(name, subtitle, livery, car in feed.people or kind == Person.name)
    return grid
