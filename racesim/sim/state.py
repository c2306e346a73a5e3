"""The records that the physics works on. SI units; angles and offsets are positive to the left."""

from typing import Annotated

from racesim.jit.records import Record
from racesim.track.geometry import Floats

STEP = 0.02  # s on the race's clock between two decisions
GRAVITY = 9.81  # m/s²
KMH = 3.6  # km/h for each m/s
AUTOMATIC = -2  # as a wanted gear: let the gearbox choose
NO_CAR = -1
MOST_GEARS = 10
TORQUE_SAMPLES = 64


class Instruments(Record):
    """What a driver may know of its own car. A `View` begins with these fields."""

    x: float
    y: float
    yaw: float
    speed: float
    """Forward; negative in reverse."""
    side_speed: float
    yaw_rate: float
    front_wheel_speed: float
    """At the tread: under `speed` when the wheels lock, over it when they spin."""
    rear_wheel_speed: float
    steer: float
    """With the pedals and the handbrake, the controls of the last step."""
    throttle: float
    brake: float
    handbrake: float
    gear: int
    rpm: float
    fuel: float
    """Liters."""
    damage: float
    """The car is out at 10,000."""
    distance: float
    """Along the lap from the start line."""
    progress: float
    """The same over the whole race; negative on the grid."""
    offset: float
    """From the center line."""
    angle: float
    """The track's direction minus the car's yaw."""
    width: float
    """Of the road here."""
    on_road: bool
    """Whether the car's center is between the borders."""
    in_pit_lane: bool
    wheels_off: int
    """How many are on grass or gravel."""
    contacts: int
    """How many it has had, with cars, barriers and cones."""
    impact: float
    """The speed at which it hit something in the last step, or 0."""
    solid: bool
    """False while others pass through the car: after a rescue, and once its race is over."""
    grip: float
    """The tires' coefficient of friction on the road here, with their wear and the rain."""
    surface_grip: float
    """The share of that on asphalt which the surface here gives."""
    looseness: float
    """Of that surface: 0 on asphalt, and 1 on snow."""
    tire_wear: float
    """From 0, new, to 1, worn out."""
    has_wet_tires: bool
    wetness: float
    """Of the road, from 0 to 1."""
    slipstream: float
    """The share of its drag that the car saves behind another: 0.4 at most."""
    acceleration: float
    """Forward in the last step, as an IMU at the car's center reads it: hits count too."""
    side_acceleration: float


class CarState(Instruments):
    """All that changes about a car."""

    active: bool  # an inactive car stands still
    is_obstacle: bool  # a box, which never moves, and is solid even where cars are not
    car_length: float
    car_width: float
    wanted_gear: int
    shifting: float  # s until the gear is in
    heading: complex  # the unit vector of the yaw
    travel: complex  # how far it moved in the last step
    velocity: complex  # when the IMU was last read
    surge: float  # m/s² forward, from the tires and the air
    steer_angle: float
    cell: int  # the sample that it passed last
    spacing: float  # m between its track's samples
    lap_length: float
    step: float  # s of motion in each step: more than `STEP` in a race that has been enlarged
    scraped: float  # rad by which walls have lately turned it
    wall_impact: float  # like `impact`, for barriers and obstacles alone
    wall_push: float  # m/s that those gave it in the last step, square to themselves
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
    most_slipstream: float  # the share of its drag that a car saves right behind another
    wear_rate: float  # share of a set of tires that a meter of racing takes


class Barrier(Record):
    post: complex
    inward: complex  # the unit normal of the rail from this post to the next


class Rail(Barrier):
    """A straight piece of a track's own walls, with the floor on its left.

    It heads a group of the rails that follow it, so that a search can skip them all at once.
    """

    next_post: complex
    group_center: complex  # of a circle that holds the group
    group_radius: float
    group_count: int


class Sample(Record):
    """One cross-section of a track. A cell is the ground between a sample and the next.

    It fills four lines of the cache. The first has all that a car reads of the road ahead.
    """

    left: complex  # points on the borders
    right: complex
    bulge: float  # m that the borders stray from straight, over a ray's leap either way
    center: complex
    grip: float  # this and `looseness` are its surface's `Footing`
    tangent: complex
    left_width: float
    right_width: float
    apron: float  # m beyond the borders that count as road: between a track's own walls, or 0
    clearance: float  # m from the center line to the nearest barrier hereabouts
    pit_low: float  # offsets between which the pit lane is paved
    pit_high: float
    looseness: float
    left_gravel: float  # m from the center line at which gravel begins; infinite without any
    right_gravel: float
    wall: bool  # whether the barriers are walls
    has_cones: bool  # for its edge
    has_left_cone: bool
    has_right_cone: bool
    left_barrier: Barrier
    right_barrier: Barrier
    left_cone: complex  # on the border, or near it
    right_cone: complex


class Spec(Record):
    """What never changes about a car. `Car` and `REFLEXES` explain the fields."""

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
    tank: float  # 0 without one
    front_drive: float  # the share of the engine's push at the front wheels
    traction: float  # the share of the grip that the driven wheels have, if nothing slips
    yaw_inertia: float
    steering_rate: float
    front_stiffness: float
    rear_stiffness: float
    gradual_steering: bool
    linear_grip: float
    pitch_response: float
    shift_time: float
    yaw_agility: float
    least_turning_speed: float
    least_slipping_speed: float
    nudging_speed: float
    scrape_memory: float
    grass_damping: float
    gravel_damping: float
    corner_rounding: float
    fragility: float
    tire_softness: float
    substeps: int  # of the dynamic model in each step
    top_gear: int
    gearing: Annotated[Floats, MOST_GEARS + 2]  # engine rad for each m in reverse, neutral, first…
    torque: Annotated[Floats, TORQUE_SAMPLES + 1]  # N·m, evenly from 0 rpm to the red line
