"""The records that kernels work on. SI units; angles and offsets are positive to the left."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

STEP = 0.02  # s of race time between two decisions
GRAVITY = 9.81  # m/s²
KMH = 3.6  # km/h for each m/s
AUTOMATIC = -2  # as a wanted gear: let the gearbox choose
MOST_GEARS = 10
TORQUE_SAMPLES = 64

# One element of each array below. Its fields read and write as attributes, compiled or not.
Row: TypeAlias = Any
Sample: TypeAlias = Any
Spec: TypeAlias = Any
Records: TypeAlias = NDArray[Any]


def record(**fields: Any) -> np.dtype[Any]:
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


# One car.
ROW = record(
    # Where it races
    first_sample=np.int64,  # of its track, among the packed samples
    sample_count=np.int64,
    spacing=float,  # m between its track's samples
    group=np.int64,  # cars touch and sense only their own group, whose rows are adjacent
    active=bool,  # an inactive car stands still
    solid=bool,  # others pass through a car that is not solid, and do not sense it
    # What its driver wants
    steer=float,
    throttle=float,
    brake=float,
    wanted_gear=np.int64,
    # Motion. Speeds are in the car's own frame
    x=float,
    y=float,
    yaw=float,
    heading=complex,  # the unit vector of the yaw
    travel=complex,  # how far it moved in the last step
    speed=float,
    side_speed=float,
    yaw_rate=float,
    acceleration=float,  # forward, from the tires and the air
    steer_angle=float,
    front_wheel_speed=float,  # m/s at the tread
    rear_wheel_speed=float,
    # Engine and condition
    gear=np.int64,
    shifting=float,  # s until the gear is in
    rpm=float,
    fuel=float,  # l
    damage=float,
    # Track coordinates
    cell=np.int64,  # the sample that it passed last
    distance=float,  # along the lap
    progress=float,  # the same without wrapping: negative on the grid
    offset=float,
    angle=float,  # the track's direction minus the yaw
    width=float,  # of the road here
    on_road=bool,  # its center is between the borders
    in_pit_lane=bool,
    wheels_off=np.int64,  # how many are on the grass
    off_road_time=float,
    # Contacts
    contacts=np.int64,
    touching=np.int64,  # a bit for each car of its group, and one for the barrier
    impact=float,  # m/s at which it hit something in the last step
)

# One cross-section of a track. A cell is the ground between a sample and the next.
SAMPLE = record(
    center=complex,
    tangent=complex,
    left=complex,  # points on the borders
    right=complex,
    bulge=float,  # m that the borders stray from straight, over a leap either way
    left_width=float,
    right_width=float,
    left_barrier=float,  # m from the center line
    right_barrier=float,
    clearance=float,  # m from the center line to the nearest barrier hereabouts
    pit_low=float,  # offsets between which the pit lane is paved
    pit_high=float,
)

# A car's specification; `Car` explains the fields.
SPEC = record(
    mass=float,
    length=float,
    width=float,
    wheelbase=float,
    front_arm=float,  # m from the center of mass to the front axle
    rear_arm=float,
    mass_height=float,
    steer_lock=float,
    grip=float,
    brake_force=float,
    front_brake_share=float,
    drag=float,
    downforce=float,
    idle_rpm=float,
    redline_rpm=float,
    top_gear=np.int64,
    gearing=(float, MOST_GEARS + 2),  # engine radians per meter in reverse, neutral, first, ...
    torque=(float, TORQUE_SAMPLES + 1),  # N·m, evenly from 0 rpm to the red line
    fuel_per_joule=float,
    tank=float,
)
