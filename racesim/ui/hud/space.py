"""Sharing out a frame, so that no panel covers another, or the car that is being followed."""

from typing import NamedTuple

from racesim.ui.draw.canvas import Box, Canvas

MARGIN, GAP, COLUMN = 14, 6, 196  # units: round the frame, between panels, and a side's width


def frame(canvas: Canvas) -> Box:
    return canvas.box.inflate(-2 * MARGIN, -2 * MARGIN)


def between_columns(canvas: Canvas) -> Box:
    return frame(canvas).inflate(-2 * (COLUMN + MARGIN), 0)


class Lane(NamedTuple):
    """A strip that panels fill from one end."""

    box: Box
    is_from_top: bool = True


class Space:
    """Make one for each frame. Whatever asks first gets the better place."""

    def __init__(self, canvas: Canvas, middle: Box | None = None) -> None:
        """`middle` is what the panels at the sides leave free."""
        self.canvas, self.middle = canvas, middle or between_columns(canvas)
        self.taken: list[Box] = []
        self.cars: list[Box] = []
        self.top = Stack(self, Lane(self.middle), Lane(self.middle, is_from_top=False))
        self.bottom = Stack(self, *reversed(self.top.lanes))

    def corner(self, anchor: str, height: float) -> Box:
        """Take a column's width at a point of the frame, which is named as for a `Rect`."""
        point = getattr(frame(self.canvas), anchor)
        self.taken.append(box := self.canvas.place(COLUMN, height, **{anchor: point}))
        return box

    def column(self, anchor: str, inward: int = 0) -> Box:
        """At "midleft", "center" or "midright" of the frame, or so many columns from a side."""
        whole = frame(self.canvas)
        box = self.canvas.place(COLUMN, whole.height, **{anchor: getattr(whole, anchor)})
        return box.move(inward * (COLUMN + GAP) * (-1 if anchor == "midright" else 1), 0)

    def side(self, anchor: str) -> "Stack":
        """For notes beside the road. Those that find no room there stand farther in."""
        columns = self.column(anchor), self.column(anchor, inward=1), self.column("center")
        return Stack(self, *map(Lane, columns))

    def for_card(self) -> Box:
        """The frame's whole width, between what stands at the top and at the bottom."""
        middle, whole = self.middle, frame(self.canvas)
        above = [box.bottom + GAP for box in self.taken if box.centery < middle.centery]
        below = [box.top - GAP for box in self.taken if box.centery >= middle.centery]
        top, bottom = max(above, default=middle.top), min(below, default=middle.bottom)
        return Box(whole.left, top, whole.width, bottom - top)


class Stack:
    """Panels one after another, in the first of its lanes that has room."""

    def __init__(self, space: Space, *lanes: Lane) -> None:
        self.canvas, self.lanes, self.width = space.canvas, lanes, lanes[0].box.width
        self._taken, self._cars = space.taken, space.cars

    def place(self, width: float, height: float) -> Box:
        """Never right next to a car, where it would move with that."""
        places = [box for lane in self.lanes for box in self._places_in(lane, width, height)]
        # In a window that is too full, it is better to hide the car than a message.
        box = next((box for box in places if box.collidelist(self._cars) < 0), None)
        middle = self.canvas.place(width, height, center=self.lanes[0].box.center)
        self._taken.append(box := box or next(iter(places), middle))
        return box

    def _places_in(self, lane: Lane, width: float, height: float) -> list[Box]:
        """At its start, and after each panel that is in it."""
        strip = self.canvas.place(width, lane.box.height, center=lane.box.center)
        others = [box for box in self._taken if box.colliderect(strip)]
        if lane.is_from_top:
            tops = sorted([strip.top, *(box.bottom + GAP for box in others)])
        else:
            bottoms = [strip.bottom, *(box.top - GAP for box in others)]
            tops = sorted((bottom - height for bottom in bottoms), reverse=True)
        boxes = (Box(strip.left, top, width, height) for top in tops)
        return [
            box
            for box in boxes
            if lane.box.inflate(2, 2).contains(box) and box.collidelist(others) < 0
        ]
