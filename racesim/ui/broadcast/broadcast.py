"""A race or a replay as it is shown: the camera, the cars between two steps, and the panels."""

import pygame

from racesim.race.feed import Feed
from racesim.race.gaps import Gaps
from racesim.sim.state import STEP
from racesim.ui.broadcast.commentary import Commentary
from racesim.ui.broadcast.director import Director
from racesim.ui.draw import theme
from racesim.ui.draw.camera import Camera, Mode, Shot
from racesim.ui.draw.canvas import Canvas
from racesim.ui.hud import cards, panels
from racesim.ui.hud.leaderboard import Leaderboard
from racesim.ui.hud.results_card import draw_results
from racesim.ui.world import overlays
from racesim.ui.world.stage import Figure, Stage, figure

NOTICE_LINES, NOTICE_LINES_UNDER_LIGHTS = (32, 72), (152, 192)  # from the top


class Broadcast:
    """Reads a feed and never changes it. Call `observe` after each step, and `draw` at will."""

    footer = "Home plays it again · Esc leaves"

    def __init__(self, feed: Feed, camera: Camera | None = None, gaps: Gaps | None = None) -> None:
        self.feed, self.views = feed, feed.views
        self.followed = len(self.views) - 1 if feed.person is None else feed.person
        self.camera = camera or Camera(Mode.DIRECTOR)
        self.gaps = gaps or Gaps()
        self._stage = Stage(feed.track, len(self.views))
        self._paints = [*map(theme.livery, range(len(self.views)))]
        self._paints += [theme.TRAFFIC] * len(feed.slow_cars)
        self._director, self._leaderboard = Director(), Leaderboard()
        self._hardest_hit = 0.0
        _ = self.views[0].position  # its kernel is loaded here, and not in the first frame
        self.cut()

    def cut(self) -> None:
        """Begin afresh, after the feed has jumped."""
        self.views = self.feed.views
        self._before = self._after = self.views + self.feed.slow_cars
        self._commentary = Commentary()
        self._stage.effects.clear()
        self.camera.cut()

    def observe(self) -> None:
        feed = self.feed
        self.views = feed.views
        self._before, self._after = self._after, self.views + feed.slow_cars
        self._stage.effects.observe(self._after)
        self._commentary.observe(self.views, feed.events, self.followed)
        self._hardest_hit = max(self._hardest_hit, self.views[self.followed].impact)
        if self.camera.mode is Mode.DIRECTOR:
            self._follow(self._director.choose(self.views, self.followed))

    def take_hardest_hit(self) -> float:
        """The followed car's, in m/s, since this was last asked."""
        hit, self._hardest_hit = self._hardest_hit, 0.0
        return hit

    def follow_next(self, places: int) -> None:
        """Move the camera some places down the order, or up it."""
        position = (self.views[self.followed].position - 1 + places) % len(self.views) + 1
        self._follow([view.position for view in self.views].index(position))

    def draw(self, surface: pygame.Surface, between: float = 1.0, seconds: float = 0.0) -> None:
        """`between` is 0 at the step before and 1 at this; `seconds` is the race time passed."""
        cars = zip(self._before, self._after, self._paints, strict=True)
        figures = [figure(before, after, between, paint) for before, after, paint in cars]
        star, canvas = figures[self.followed], Canvas(surface)
        shot = self.camera.shoot(star.view, star.pose[0], surface.size, seconds)
        time = self.feed.time - (1 - between) * STEP

        self._stage.draw_ground(surface, shot)
        self._draw_on_ground(surface, shot, star, time)
        self._stage.draw_cars(surface, shot, figures, time)
        if self.feed.finished:
            draw_results(
                canvas, self.feed.results(), [view.name for view in self.views], self.footer
            )
            return
        overlays.draw_pointer(canvas, shot, star.pose[0])
        self._draw_over_cars(canvas, shot, star)
        self._draw_board(canvas)
        panels.draw_times(canvas, star.view, len(self.views))
        panels.draw_instruments(canvas, star.view, star.view.name, star.paint)
        panels.draw_map(canvas, figures, star)
        cards.draw_start_lights(canvas, self.feed.time)
        lines = NOTICE_LINES if self.feed.time > cards.GREEN_TIME else NOTICE_LINES_UNDER_LIGHTS
        for notice, y in zip(self._commentary.notices(time), lines, strict=False):
            cards.draw_banner(canvas, notice, y)

    def _follow(self, index: int) -> None:
        if index != self.followed:
            self.followed = index
            self.camera.cut()

    def _draw_board(self, canvas: Canvas) -> None:
        self._leaderboard.draw(canvas, self.views, self.followed, self.gaps)

    def _draw_on_ground(
        self, surface: pygame.Surface, shot: Shot, star: Figure, time: float
    ) -> None:
        """For subclasses."""

    def _draw_over_cars(self, canvas: Canvas, shot: Shot, star: Figure) -> None:
        """For subclasses."""
