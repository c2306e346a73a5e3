"""A race or a replay as it is shown: the cameras, the cars between two steps, and the panels."""

from dataclasses import dataclass, field, replace
from itertools import pairwise, zip_longest

import msgspec
import pygame

from racesim.drivers.built_in.catalog import RACERS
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
from racesim.ui.hud.attackers import Attacker, attackers_of, draw_attackers
from racesim.ui.hud.instruments import CarFacts, draw_instruments
from racesim.ui.hud.leaderboard import Leaderboard, neighbors
from racesim.ui.hud.minimap import draw_minimap
from racesim.ui.hud.name_tags import Name, draw_name_tags, draw_own_mark
from racesim.ui.hud.results_card import Entrant, Grid, draw_results, is_only_watched
from racesim.ui.hud.space import COLUMN, MARGIN, Lane, Space, Stack, between_columns
from racesim.ui.world.cars import room_of
from racesim.ui.world.figures import Figure, figure, shown_at_full_size
from racesim.ui.world.streaks import draw_streaming_ground
from racesim.ui.world.world import World

CLEAR_HEIGHT = 0.78  # share of the picture in which the director keeps the cars
CLICK_REACH = 24  # units from a car
DIVIDER = 4  # units between the halves of a split screen
NAMED_RIVALS = 3  # the nearest, for one who is driving: more tags would hide the road
ENGINEER_STEPS = 10  # from one look at the cars' fuel to the next


@dataclass
class Viewpoint:
    """One picture of the race. A split screen has two."""

    camera: Camera
    followed: int
    shot: Shot | None = None
    """The last."""
    shake: Shake = field(default_factory=Shake)
    attackers: list[Attacker] = field(default_factory=list)
    """In the last shot, of a car that someone drives."""


class Broadcast:
    """Reads a feed and never changes it. Call `observe` after each step, and `draw` at will."""

    footer = "Home plays it again · Esc leaves"
    scores_points = False
    shows_lights = True

    def __init__(
        self,
        feed: Feed,
        camera: Camera | None = None,
        gaps: Gaps | None = None,
        earlier: "Broadcast | None" = None,
    ) -> None:
        """An `earlier` one of the same track, which is done with, hands on its scenery."""
        self.feed, self.gaps, self.page, self.shakes = feed, gaps or Gaps(), 0, False
        self.foot = 0.0
        """Units at the bottom, between the columns, that its screen draws in."""
        results, info = feed.results(), feed.views[0]._frame.info
        looks = Looks.of(results)
        self.liveries = looks.liveries
        self._names = looks.shown_names(info.names)
        self._info, self._grid = (
            replace(info, names=self._names),
            _grid_of(feed, looks, self._names),
        )
        self._subtitles = {each.name: each.subtitle for each in self._grid.values()}
        self._look()
        if earlier and earlier.liveries == self.liveries:
            self._world: World = earlier._world
        else:
            self._world = World(self.views[0], looks.liveries, looks.theme)
        watched = is_only_watched(self._grid)
        self._handicaps = {
            self._grid[car.name].name: car.handicap for car in results.cars if watched
        }
        self._director, self._leaderboard = Director(), Leaderboard(looks.liveries, watched)
        self.viewpoints = [Viewpoint(camera or Camera(Mode.DIRECTOR), (*feed.people, 0)[0])]
        self._hardest_hit, self._steps = 0.0, 0
        self.figures: list[Figure] = []
        """The cars as they were last drawn, slow traffic included."""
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
            old, new = self.shown[self.followed], self.shown[car]
            self.camera.hand_over(complex(new.x - old.x, new.y - old.y))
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
            viewpoint.shake.observe(self.shown[viewpoint.followed])
        self._world.observe(self._all_shown, feed.events)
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
            abs(shot.to_screen(complex(each.x, each.y)) - complex(*pixel)) for each in self.shown
        ]
        reach = max(CLICK_REACH * canvas.unit, shot.scale * self.shown[0].car.length)
        return misses.index(min(misses)) if min(misses) < reach else None

    def draw(
        self, surface: pygame.Surface, between: float = 1.0, seconds: float = 0.0, state: str = ""
    ) -> None:
        """`between` is 0 at the step before and 1 at this; `seconds` is the race time passed.

        `state` is what the viewer should know about the showing itself.
        """
        self.draw_world(surface, between, seconds)
        if self.feed.finished:
            space = Space(canvas := Canvas(surface), self._middle(canvas))
            if state:
                cards.draw_banner(space.top, state, palette.ACCENT)
            self._draw_results(space)
            return
        space = self.space_round_cars(surface)
        panes = [Canvas(pane, space.canvas.unit) for pane in self._panes(surface)]
        for viewpoint, pane in zip(self.viewpoints, panes, strict=True):
            self._draw_marks(pane, viewpoint)
        self._draw_overlay(space, state)
        for viewpoint, pane in zip(self.viewpoints, panes, strict=True):
            self._draw_names(space, pane, viewpoint)

    def space_round_cars(self, surface: pygame.Surface) -> Space:
        """For the frame that `draw_world` has just drawn."""
        space = Space(canvas := Canvas(surface), self._middle(canvas))
        for viewpoint, pane in zip(self.viewpoints, self._panes(surface), strict=True):
            assert viewpoint.shot
            room = room_of(viewpoint.shot, self.figures[viewpoint.followed])
            space.cars.append(canvas.units(room.move(pane.get_offset())))
        return space

    def draw_world(self, surface: pygame.Surface, between: float, seconds: float) -> None:
        cars = zip_longest(self._before, self._after, self.liveries)
        self.figures = figures = [figure(old, new, between, livery) for old, new, livery in cars]
        time, canvas = self.feed.time - (1 - between) * STEP, Canvas(surface)
        clear = 1 - 2 * (COLUMN + 2 * MARGIN) / canvas.box.width, CLEAR_HEIGHT
        for viewpoint, pane in zip(self.viewpoints, self._panes(surface), strict=True):
            star = figures[viewpoint.followed]
            others = [figures[car].pose[0] for car in self._company_of(viewpoint)]
            subject = Subject(star.view, star.pose[0], others, clear)
            shot = viewpoint.camera.shoot(subject, pane.size, star.camera_time(seconds))
            shot = shot.keeping(room_of(shot, star), self._clear_part(canvas, pane))
            if self.shakes and viewpoint.camera.mode in (Mode.CHASE, Mode.FOLLOW):
                shot = viewpoint.shake.shaken(shot, time)
            viewpoint.shot = shot
            self._world.draw_ground(pane, shot, time, star.view.wetness)
            if viewpoint.camera.mode is not Mode.TRACK:
                draw_streaming_ground(pane, shot, star.view)
            self._draw_on_ground(pane, shot, viewpoint.followed, time)
            self._world.draw_cars(pane, shot, figures, time)
        if len(self.viewpoints) > 1:
            divider = canvas.place(DIVIDER, canvas.box.height, center=canvas.box.center)
            canvas.bar(divider, palette.NIGHT)

    def _look(self) -> None:
        """Take the feed's views, under the names that the window has for the cars."""
        frame = self.feed.views[0]._frame
        if frame.info.names == self._names:
            self._after = self.feed.views + self.feed.slow_cars
        else:
            self._after = views_of(msgspec.structs.replace(frame, info=self._info))
        self._all_shown = list(map(shown_at_full_size, self._after))
        self.views = self._after[: frame.info.competitors]
        self.shown = self._all_shown[: frame.info.competitors]
        """The same at full size."""

    def _draw_results(self, space: Space) -> None:
        results = self.feed.results()
        draw_results(space, results, self._grid, self.footer, self.page, self.scores_points)

    def _direct(self) -> None:
        if self.camera.mode is Mode.DIRECTOR:
            self.follow(self._director.choose(self.shown, self.followed))

    def _company_of(self, viewpoint: Viewpoint) -> list[int]:
        car, is_driven = viewpoint.followed, self._is_driven(viewpoint)
        viewpoint.attackers = attackers_of(self.views, car, self.gaps) if is_driven else []
        if viewpoint.camera.mode is Mode.DIRECTOR:
            return company(self.shown, car)
        return [each.car for each in viewpoint.attackers]

    def _panes(self, surface: pygame.Surface) -> list[pygame.Surface]:
        count = len(self.viewpoints)
        edges = [surface.width * pane // count for pane in range(count + 1)]
        return [
            surface.subsurface(left, 0, right - left, surface.height)
            for left, right in pairwise(edges)
        ]

    def _middle(self, canvas: Canvas) -> Box:
        middle = between_columns(canvas)
        middle.height -= self.foot
        return middle

    def _clear_part(self, canvas: Canvas, pane: pygame.Surface) -> pygame.Rect:
        """The pixels of a pane that no fixed panel covers. A split screen's map is on its edge."""
        clear = canvas.pixels(self._middle(canvas)).move(-pane.get_offset()[0], 0)
        map_width = (COLUMN + 2 * MARGIN) * canvas.unit if len(self.viewpoints) > 1 else 0
        return clear.clip(pane.get_rect().inflate(-map_width, 0))

    def _draw_overlay(self, space: Space, state: str) -> None:
        """The panels that are always there, and then the messages in the room that they leave.

        On a split screen, all stand beside the road: a player's own on that side, and those for
        both above the map.
        """
        is_split = len(self.viewpoints) > 1
        followed = [each.followed for each in self.viewpoints]
        sides = dict(zip(("left", "right") if is_split else ("right",), followed, strict=True))
        draw_minimap(space, self.figures, [self.figures[car] for car in followed], self._ghosts())
        for side, car in sides.items():
            self._draw_panels(space, car, side)
        if not is_split:
            self._draw_board(space)
        for viewpoint, pane in zip(self.viewpoints, self._panes(space.canvas.surface), strict=True):
            if viewpoint.attackers and viewpoint.shot:
                clear = self._clear_part(space.canvas, pane)
                draw_attackers(
                    space, pane, clear, viewpoint.shot, viewpoint.attackers, self.figures
                )
        if self.shows_lights:
            cards.draw_start_lights(space.top, self.feed.time)
        for side, car in sides.items():
            aside = space.side(f"mid{side}")
            self._draw_messages(aside if is_split else space.top, aside, car)
        above_map = Stack(space, Lane(space.column("center"), is_from_top=False))
        shared = above_map if is_split else space.top
        for notice in self._commentary.notices(self.feed.time):
            cards.draw_banner(shared, notice)
        if state:
            cards.draw_banner(shared, state, palette.ACCENT)

    def _draw_panels(self, space: Space, car: int, side: str) -> None:
        view = self.views[car]
        gaps = neighbors(self.views, car, self.gaps) if len(self.viewpoints) > 1 else []
        panels.draw_times(space, view, len(self.views), f"top{side}", gaps)
        about = self._handicaps.get(view.name), self._subtitles[view.name]
        facts = CarFacts(view.name, self.liveries[car], self._engineers[car], *about)
        draw_instruments(space, self.figures[car], facts, f"bottom{side}")

    def _draw_marks(self, pane: Canvas, viewpoint: Viewpoint) -> None:
        assert viewpoint.shot
        if self._is_driven(viewpoint):
            draw_own_mark(pane, viewpoint.shot, self.figures[viewpoint.followed])
        self._draw_over_cars(pane, viewpoint.shot, viewpoint.followed)

    def _draw_names(self, space: Space, pane: Canvas, viewpoint: Viewpoint) -> None:
        assert viewpoint.shot
        star, names = self.figures[viewpoint.followed], self._more_names()
        racers = sorted(
            self.figures[: len(self.views)],
            key=lambda it: (it is not star, abs(it.pose[0] - star.pose[0])),
        )
        if self._is_driven(viewpoint):
            racers = racers[: 2 * (1 + NAMED_RIVALS)]  # a tag is never near the others
            picture = pane.surface.get_rect()
            names += [
                (each, each.view.name, "")
                for each in racers[1 : 1 + NAMED_RIVALS]
                if picture.colliderect(room_of(viewpoint.shot, each))
            ]
        else:
            names += [(each, each.view.name, self._subtitles[each.view.name]) for each in racers]
        if names:
            draw_name_tags(space, pane, viewpoint.shot, names, racers)

    def _is_driven(self, viewpoint: Viewpoint) -> bool:
        return viewpoint.camera.mode is Mode.CHASE and viewpoint.followed in self.feed.people

    def _draw_board(self, space: Space) -> None:
        self._leaderboard.draw(space, self.views, self.followed, self.gaps)

    def _draw_on_ground(self, surface: pygame.Surface, shot: Shot, car: int, time: float) -> None:
        """For subclasses. `car` is the followed one."""

    def _draw_over_cars(self, canvas: Canvas, shot: Shot, car: int) -> None:
        """For subclasses."""

    def _draw_messages(self, stack: Stack, aside: Stack, car: int) -> None:
        """For subclasses. `aside` is beside the road."""

    def _ghosts(self) -> list[Figure]:
        """For subclasses, to mark on the map."""
        return []

    def _more_names(self) -> list[Name]:
        """For subclasses that draw cars of their own."""
        return []


def _grid_of(feed: Feed, looks: Looks, names: tuple[str, ...]) -> Grid:
    """Where nobody drives, a rival's kind is a subtitle, unless its name says that already."""
    kinds, grid = {car.name: car.driver for car in feed.results().cars}, {}
    for car, (view, livery, name) in enumerate(
        zip(feed.views, looks.liveries, names, strict=False)
    ):
        kind = kinds[view.name]
        subtitle = kind if kind in RACERS and not name.startswith(kind) else ""
        grid[view.name] = Entrant(name, subtitle, livery, car in feed.people or kind == Person.name)
    if is_only_watched(grid):
        return grid
    return {name: each._replace(subtitle="") for name, each in grid.items()}
