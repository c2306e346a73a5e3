"""A small picture from above for a learner, turning with the car. It needs no pygame.

Trained policies count on every pixel, so its curbs stay plainer than those of `track/layers.py`.
"""

import math

import numpy as np

from racesim.jit.compiled import kernel
from racesim.jit.records import Array, Rows
from racesim.sim.maths import dot
from racesim.sim.progress import bend_at, lap_gap, neighbor
from racesim.sim.state import CarState, Sample
from racesim.track.layers import CURB_RADIUS

SIZE = 96  # pixels
SCALE = 1.0  # pixels for each m
CAR_ROW = 76.0  # where the car's center is, from the top
REACH = 105.0  # m from the car within which a sample may show
GRASS_SQUARE = 8.0  # m: a square of the grass, whose passing shows the speed
CURB_WIDTH = 1.3  # m: wider than life, so that it always fills a pixel
OTHER_LEVEL = 150.0  # m along the lap: a car that is farther may be over or under a bridge
GAUGE_ROWS = 2  # of the speed gauge, at the bottom
FULL_GAUGE = 100.0  # m/s
GRASS, PALE_GRASS, ROAD = (84, 168, 84), (98, 186, 98), (100, 100, 104)
RED, WHITE, BLACK = (214, 44, 44), (245, 245, 245), (0, 0, 0)
DIRT, SNOW, WALL = (150, 108, 66), (196, 212, 232), (24, 24, 32)
LEFT_CONE, RIGHT_CONE, CONE_WIDTH = (0, 220, 255), (255, 130, 0), 1.5  # and m
OWN_CAR, OTHER_CAR = (255, 210, 0), (30, 70, 255)

Color = tuple[int, int, int]
Quad = tuple[complex, complex, complex, complex]  # convex, with its corners in order


@kernel
def paint(picture: Array, cars: Rows[CarState], index: int, road: Rows[Sample]) -> None:
    car = cars[index]
    _paint_grass(picture, car)
    _paint_road(picture, car, road)
    for other in range(len(cars)):
        is_seen = other != index and cars[other].solid
        if is_seen and abs(lap_gap(car, cars[other])) < OTHER_LEVEL:
            _fill(picture, car, _outline(cars[other]), OTHER_CAR)
    _fill(picture, car, _outline(car), OWN_CAR)
    for row in range(SIZE - GAUGE_ROWS, SIZE):
        _fill_row(picture, row, 0, SIZE, BLACK)
        _fill_row(picture, row, 0, int(SIZE * min(1.0, abs(car.speed) / FULL_GAUGE)), WHITE)


@kernel
def _paint_grass(picture: Array, car: CarState) -> None:
    down, right = (
        car.heading * (-1 / SCALE / GRASS_SQUARE),
        car.heading * (-1j / SCALE / GRASS_SQUARE),
    )
    corner = complex(car.x, car.y) * (1 / GRASS_SQUARE) - down * CAR_ROW - right * (SIZE / 2)
    for row in range(SIZE):
        x, y = corner.real + row * down.real, corner.imag + row * down.imag
        for column in range(np.uint64(SIZE)):
            squares = math.floor(x + column * right.real) + math.floor(y + column * right.imag)
            is_pale = squares & 1
            for channel in range(3):
                picture[row, column, channel] = PALE_GRASS[channel] if is_pale else GRASS[channel]


@kernel
def _paint_road(picture: Array, car: CarState, road: Rows[Sample]) -> None:
    """The stretch under the car comes last, so that it is on top at a crossing."""
    place = complex(car.x, car.y)
    for apart in range(len(road) // 2, -1, -1):
        for cell in (neighbor(road, car.cell, apart), neighbor(road, car.cell, -apart)):
            if dot(road[cell].center - place, road[cell].center - place) < REACH**2:
                _paint_cell(picture, car, road, cell)


@kernel
def _paint_cell(picture: Array, car: CarState, road: Rows[Sample], cell: int) -> None:
    here, there = road[cell], road[neighbor(road, cell, 1)]
    is_bend = abs(bend_at(road, cell, car.spacing)) > 1 / CURB_RADIUS
    if here.wall or (is_bend and not (here.looseness or here.has_cones)):
        across = 1j * CURB_WIDTH
        out, next_out = across * here.tangent, across * there.tangent
        curbs = here.left + out, there.left + next_out, there.right - next_out, here.right - out
        _fill(picture, car, curbs, WALL if here.wall else RED if cell // 2 % 2 else WHITE)
    surface = SNOW if here.looseness == 1 else DIRT if here.looseness else ROAD
    _fill(
        picture, car, (here.left, there.left, there.right, here.right), surface if cell else WHITE
    )
    along = here.tangent * (CONE_WIDTH / 2)
    if here.has_left_cone:
        _fill(picture, car, _square(here.left_cone + 1j * along, along), LEFT_CONE)
    if here.has_right_cone:
        _fill(picture, car, _square(here.right_cone - 1j * along, along), RIGHT_CONE)


@kernel
def _square(middle: complex, half_side: complex) -> Quad:
    corner = half_side * (1 + 1j)
    return middle + corner, middle + 1j * corner, middle - corner, middle - 1j * corner


@kernel
def _outline(car: CarState) -> Quad:
    middle = complex(car.x, car.y)
    along = car.heading * (car.car_length / 2)
    across = 1j * car.heading * max(1 / SCALE, car.car_width / 2)
    nose, tail = middle + along, middle - along
    return nose + across, nose - across, tail - across, tail + across


@kernel
def _pixel(car: CarState, place: complex) -> complex:
    seen = (place - complex(car.x, car.y)) * car.heading.conjugate() * SCALE
    return complex(SIZE / 2 - seen.imag, CAR_ROW - seen.real)


@kernel
def _fill(picture: Array, car: CarState, quad: Quad, color: Color) -> None:
    """The pixels whose centers lie inside."""
    first, second, third, fourth = quad
    corners = _pixel(car, first), _pixel(car, second), _pixel(car, third), _pixel(car, fourth)
    top = min(corners[0].imag, corners[1].imag, corners[2].imag, corners[3].imag)
    bottom = max(corners[0].imag, corners[1].imag, corners[2].imag, corners[3].imag)
    for row in range(max(0, math.ceil(top - 0.5)), min(SIZE, math.ceil(bottom - 0.5))):
        left, right, y = float(SIZE), 0.0, row + 0.5
        for corner in range(4):
            start, end = corners[corner], corners[(corner + 1) % 4]
            if (start.imag <= y) != (end.imag <= y):
                edge = end - start
                x = start.real + (y - start.imag) * edge.real / edge.imag
                left, right = min(left, x), max(right, x)
        first_column = max(0, math.ceil(left - 0.5))
        end_column = min(SIZE, math.ceil(right - 0.5))
        _fill_row(picture, row, first_column, end_column, color)


@kernel
def _fill_row(picture: Array, row: int, first: int, end: int, color: Color) -> None:
    for column in range(first, end):
        picture[row, column, 0], picture[row, column, 1], picture[row, column, 2] = color
