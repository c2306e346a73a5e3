"""Track coordinates, found by walking from a car's last cell and never by searching the lap."""

import math

from racesim.jit.compiled import CACHE_LINE, kernel, prefetch
from racesim.jit.records import Rows
from racesim.sim.maths import blend, cross, dot, wrapped
from racesim.sim.state import GRAVITY, CarState, Rail, Sample, Spec
from racesim.sim.trigonometry import atan2
from racesim.sim.walls import is_hidden

LONGEST_WALK = 32  # cells
NO_SIGN = 2**31 - 1  # a mask: it spares an index the test for counting from the end
SAMPLE_START = 3 * CACHE_LINE  # bytes of a sample that locating a car reads
WHEEL_INSET = 0.85  # how far out the wheels are, as a share of the car's half width


@kernel
def neighbor(road: Rows[Sample], cell: int, steps: int) -> int:
    """The index a few steps on from another, round the lap."""
    cell += steps
    if cell >= len(road):
        cell -= len(road)
    return (cell + len(road) if cell < 0 else cell) & NO_SIGN


@kernel
def find_cell(road: Rows[Sample], cell: int, point: complex) -> tuple[int, float]:
    """The cell that holds a point near `cell`, and the share of it that lies behind the point."""
    behind = ahead = 0.0
    for _ in range(LONGEST_WALK):
        following = neighbor(road, cell, 1)
        behind = dot(point - road[cell].center, road[cell].tangent)
        ahead = dot(road[following].center - point, road[following].tangent)
        if behind < 0:
            cell = neighbor(road, cell, -1)
        elif ahead <= 0:
            cell = following
        else:
            return cell, behind / (behind + ahead)
    return cell, 0.0


@kernel
def locate(car: CarState, spec: Spec, road: Rows[Sample]) -> None:
    """Bring all of a car's track coordinates up to date with its position."""
    car.cell, share = find_cell(road, car.cell, complex(car.x, car.y))
    _measure_from(car, spec, road, share)


@kernel
def follow(car: CarState, spec: Spec, road: Rows[Sample], walls: Rows[Rail]) -> None:
    """The same for a car that has driven there. It gets past no sample that a wall hides from it.

    So it gains nothing by a side room or a doorway: it has to go round the walls as the lap does.
    """
    position = complex(car.x, car.y)
    cell, share = find_cell(road, car.cell, position)
    way = 1 if len(walls) == 0 or wrapped(cell - car.cell, len(road)) > 0 else -1
    while len(walls) and car.cell != cell:
        passed = neighbor(road, car.cell, max(0, way))
        if is_hidden(walls, position, road[passed].center):
            cell, share = car.cell, max(0.0, way)
        else:
            car.cell = neighbor(road, car.cell, way)
    rejoined = _rejoined_cell(road, walls, cell, position) if len(walls) else cell
    if rejoined != cell:
        cell, share = find_cell(road, rejoined, position)
    car.cell = cell
    prefetch(road[neighbor(road, cell, 2)], SAMPLE_START)  # it is there in a step or two
    _measure_from(car, spec, road, share)


@kernel
def _rejoined_cell(road: Rows[Sample], walls: Rows[Rail], cell: int, position: complex) -> int:
    """A car that cuts inside a box at a hairpin is back on the road a little way along the lap."""
    for steps in range(min(LONGEST_WALK, len(road) // 3)):
        for way in (1, -1):
            other = neighbor(road, cell, way * steps)
            here, there = road[other], road[neighbor(road, other, 1)]
            is_level = dot(position - here.center, here.tangent) >= 0
            is_level &= dot(there.center - position, there.tangent) > 0
            is_on_road = is_level and is_between_borders(here, there, position)
            if is_on_road and (steps == 0 or not is_hidden(walls, position, here.center)):
                return other
    return cell


@kernel
def _measure_from(car: CarState, spec: Spec, road: Rows[Sample], share: float) -> None:
    """From the place on the center line that is a share of the way through the car's cell."""
    position = complex(car.x, car.y)
    here, there = road[car.cell], road[neighbor(road, car.cell, 1)]

    distance, lap = (car.cell + share) * car.spacing, car.lap_length
    gained = distance - car.distance
    if abs(gained) > lap / 2:  # it has crossed the start line
        gained -= math.copysign(lap, gained)
    car.progress += gained
    car.distance = distance

    tangent = here.tangent + share * (there.tangent - here.tangent)
    bearing = tangent * car.heading.conjugate()
    car.offset = cross(tangent, position - here.center - share * (there.center - here.center))
    car.angle = atan2(bearing.imag, bearing.real)

    left = blend(here.left_width, there.left_width, share)
    right = blend(here.right_width, there.right_width, share)
    car.width = left + right
    left, right = left + here.apron, right + here.apron
    if here.apron:
        car.on_road = -right <= car.offset <= left
    else:
        car.on_road = is_between_borders(here, there, position)
    car.surface_grip, car.looseness = here.grip, here.looseness
    car.in_pit_lane = not car.on_road and here.pit_low < car.offset < here.pit_high
    _place_wheels(car, spec, here, bearing, left, right)


@kernel
def is_between_borders(here: Sample, there: Sample, point: complex) -> bool:
    return (
        cross(there.left - here.left, point - here.left) <= 0
        and cross(there.right - here.right, point - here.right) >= 0
    )


@kernel
def _place_wheels(
    car: CarState, spec: Spec, here: Sample, bearing: complex, left: float, right: float
) -> None:
    along = bearing.imag * spec.wheelbase / 2
    across = bearing.real * WHEEL_INSET * spec.width / 2
    car.wheels_off = car.wheels_in_gravel = 0
    for shift in (along + across, along - across, across - along, -along - across):
        offset = car.offset + shift
        if not (-right <= offset <= left or here.pit_low < offset < here.pit_high):
            car.wheels_off += 1
            car.wheels_in_gravel += not -here.right_gravel < offset < here.left_gravel


@kernel
def lap_gap(car: CarState, other: CarState) -> float:
    """How far ahead along the lap another car is, taken the shorter way round."""
    return wrapped(other.distance - car.distance, car.lap_length)


@kernel
def place_car(
    car: CarState,
    spec: Spec,
    road: Rows[Sample],
    progress: float,
    offset: float,
    speed: float,
    angle: float,
) -> None:
    """Set a car down at track coordinates, rolling straight. Fuel, damage and tallies stay."""
    place = (progress / car.spacing) % len(road)
    car.cell = min(int(place), len(road) - 1)
    share = place - car.cell
    here, there = road[car.cell], road[neighbor(road, car.cell, 1)]
    tangent = here.tangent + share * (there.tangent - here.tangent)
    position = here.center + share * (there.center - here.center) + 1j * tangent * offset
    heading = tangent * complex(math.cos(angle), -math.sin(angle))

    car.x, car.y = position.real, position.imag
    car.yaw = math.atan2(heading.imag, heading.real)
    car.heading = complex(math.cos(car.yaw), math.sin(car.yaw))
    car.speed = car.front_wheel_speed = car.rear_wheel_speed = speed
    car.side_speed = car.yaw_rate = car.surge = car.steer_angle = 0.0
    car.velocity, car.car_length, car.car_width = speed * car.heading, spec.length, spec.width
    car.progress, car.distance = progress, place * car.spacing
    locate(car, spec, road)


@kernel
def bend_at(road: Rows[Sample], cell: int, spacing: float) -> float:
    """The curvature of the center line."""
    return cross(road[cell].tangent, road[neighbor(road, cell, 1)].tangent) / spacing


@kernel
def safe_speed(car: CarState, road: Rows[Sample], grip_use: float) -> float:
    """The most at which a share of the tires' grip takes the corners ahead, on the center line."""
    slowing = grip_use * car.grip * GRAVITY
    reach = min(car.speed * car.speed / (2 * slowing) / car.spacing + 2, len(road) - 1)
    squared, on_asphalt = math.inf, slowing / car.surface_grip
    for ahead in range(int(reach)):
        cell = neighbor(road, car.cell, ahead)
        bend = abs(bend_at(road, cell, car.spacing))
        slowing = min(slowing, on_asphalt * road[cell].grip)
        squared = min(squared, slowing * (1 / max(bend, 1e-6) + 2 * ahead * car.spacing))
    return math.sqrt(squared)
