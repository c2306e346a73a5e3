"""The records that the physics works on. SI units; angles and offsets are positive to the left."""

from typing import Annotated, Literal

from racesim.jit.records import Record
from racesim.track.geometry import Floats

Physics = Literal["kinematic", "dynamic"]

STEP = 0.02  # s of race time between two decisions
GRAVITY = 9.81  # m/s²
KMH = 3.6  # km/h for each m/s
AUTOMATIC = -2  # as a wanted gear: let the gearbox choose
NO_CAR = -1
MOST_GEARS = 10
TORQUE_SAMPLES = 64


class Instruments(Record):
    """What a driver may know of its own car. `View` begins with these fields, and explains them."""

    x: float
    y: float
    yaw: float
    speed: float
    side_speed: float
    yaw_rate: float
    front_wheel_speed: float
    rear_wheel_speed: float
    steer: float
    throttle: float
    brake: float
    gear: int
    rpm: float
    fuel: float
    damage: float
    distance: float
    progress: float
    offset: float
    angle: float
    width: float
    on_road: bool
    in_pit_lane: bool
    wheels_off: int
    contacts: int
    impact: float
    solid: bool
    grip: float
    tire_wear: float
    has_wet_tires: bool
    wetness: float
    slipstream: float


class CarState(Instruments):
    """All that changes about a car."""

    active: bool  # an inactive car stands still
    wanted_gear: int
    shifting: float  # s until the gear is in
    heading: complex  # the unit vector of the yaw
    travel: complex  # how far it moved in the last step
    acceleration: float  # forward, from the tires and the air
    steer_angle: float
    cell: int  # the sample that it passed last
    spacing: float  # m between its track's samples
    lap_length: float
    road_grip: float  # multiplies that of its tires
    off_road_time: float
    off_road_gain: float  # m of progress that it has made there
    wheels_in_gravel: int  # among those that are off
    touching: int  # a bit for each car of its race, and one for the barrier
    hit_car: int  # the car that it met hardest in the last step, or NO_CAR
    hit_speed: float  # m/s at which they met


class Conditions(Record):
    """The world of one race, as numbers."""

    dynamic: bool  # which physics
    gravel_damping: float  # m/s² for each m/s
    barrier_friction: float
    most_slipstream: float  # the share of its drag that a car saves right behind another
    wear_rate: float  # share of a set of tires that a meter of racing takes


class Barrier(Record):
    post: complex
    inward: complex  # the unit normal of the rail from this post to the next


class Sample(Record):
    """One cross-section of a track. A cell is the ground between a sample and the next."""

    center: complex
    tangent: complex
    left: complex  # points on the borders
    right: complex
    bulge: float  # m that the borders stray from straight, over a ray's leap either way
    left_width: float
    right_width: float
    clearance: float  # m from the center line to the nearest barrier hereabouts
    pit_low: float  # offsets between which the pit lane is paved
    pit_high: float
    left_gravel: float  # m from the center line at which gravel begins; infinite without any
    right_gravel: float
    left_barrier: Barrier
    right_barrier: Barrier


class Spec(Record):
    """What never changes about a car. `Car` explains the fields."""

    mass: float
    length: float
    width: float
    wheelbase: float
    front_arm: float  # m from the center of mass to the front axle
    rear_arm: float
    mass_height: float
    steer_lock: float
    grip: float
    brake_force: float
    front_brake_share: float
    drag: float
    downforce: float
    idle_rpm: float
    redline_rpm: float
    fuel_per_joule: float
    tank: float
    top_gear: int
    gearing: Annotated[Floats, MOST_GEARS + 2]  # engine rad for each m in reverse, neutral, first…
    torque: Annotated[Floats, TORQUE_SAMPLES + 1]  # N·m, evenly from 0 rpm to the red line
