"""What each style promises, measured by shapely; and models of tracks and cars."""

import msgspec
import numpy as np
import shapely

import racesim
from racesim.track.generate.traits import TRAITS
from racesim.track.styles import STYLES
from tests.support.oracles import radii

# Of each style that tests count on: its edge, the squeeze of its road, whether it has pits, and
# whether it is all asphalt. Any other style is held to what it declares.
PINNED = {
    "circuit": ("run-off", 0, True, True),
    "street": ("wall", 3, True, True),
    "rally": ("run-off", 0, False, False),
    "kart": ("wall", 0, False, True),
    "cones": ("cones", 0, False, True),
    "indoor": ("wall", 0, False, True),
}


def style_recipe(style, seed):
    """Half the seeds have the style's own measures, and the rest any, the ends included."""
    rng, limits = np.random.default_rng(seed), STYLES[style]
    length, width = (
        float(np.clip(rng.uniform(1.1 * low - 0.1 * high, 1.1 * high - 0.1 * low), low, high))
        for low, high in (limits.lengths, limits.widths)
    )
    varied = {"length": length, "width": width, "hull": ("concave", "convex")[seed % 8 == 1]}
    return {"seed": seed, "style": style} | (varied if seed % 2 else {})


def style_faults(track, style, seed, length=None, width=None, **_):
    """Which of its style's promises a track breaks."""
    length, width = length or STYLES[style].length, width or STYLES[style].width
    center, left, right = map(
        shapely.LinearRing, (track.centerline, track.left_border, track.right_border)
    )
    barriers = [
        shapely.LinearRing(track.offset_line(each)) for each in (track.barriers * [1, -1]).T
    ]
    across = shapely.distance(shapely.points(track.left_border[::4]), right)
    on_road = track.pit_offsets[:, 1] == 0
    is_walled = np.isclose(track.barriers, track.widths).all(axis=1)[on_road].mean() > 0.97
    traits, (surface, _) = TRAITS[style], TRAITS[style].ground_for(seed)
    declared = traits.edge, traits.squeeze, STYLES[style].has_pits, surface == "asphalt"
    edge, squeeze, has_pits, is_asphalt = PINNED.get(style, declared)
    promises = {
        "style": track.style == style,
        "simple": shapely.MultiLineString([center, left, right]).is_simple,
        "simple barriers": shapely.MultiLineString(barriers).is_simple,
        "length": abs(center.length / length - 1) < 0.01,
        "width": abs(across - width).max() < 0.01 * width + squeeze * track.size,
        "walls": is_walled == (edge == "wall"),
        "pits": bool(track.pit_lane) == has_pits,
        "cones": bool(len(track.cones)) == (edge == "cones"),
        "asphalt": ({*track.surfaces} == {"asphalt"}) == is_asphalt,
    }
    if style == "street":
        turns = np.degrees([turn for turn, _ in _bends(track, 60)])
        promises["squeeze"] = np.ptp(across) >= 2
        promises["right angles"] = (abs(abs(turns) - 90) < 6).sum() >= 3
        promises["chicane"] = _weaves(track, radius=60, within=90) >= 2
    if style == "rally":
        promises["mostly loose"] = 0.05 < (track.surfaces == "asphalt").mean() < 0.45
    if style == "cones":
        promises |= _cone_promises(track, width, left, right)
    return [name for name, kept in promises.items() if not kept]


def _cone_promises(track, width, left, right):
    cones = shapely.points(track.cones)
    on_left = shapely.distance(cones, left) < 1e-6
    rows = track.cones[on_left], track.cones[~on_left]
    gaps = [np.linalg.norm(row - np.roll(row, 1, axis=0), axis=1).max() for row in rows]
    straights = _runs(radii(track.centerline) > 100)
    return {
        "cones on the borders": (shapely.distance(cones[~on_left], right) < 1e-6).all(),
        "cones 5 m apart": max(gaps) <= 5,
        "straights": max(map(len, straights)) * track.spacing <= 80,
        "hairpins": 2 * radii(track.centerline).min() + width >= 9,
        "slalom": _weaves(track, radius=45, within=16) >= 3,
    }


def _runs(holds):
    order = np.roll(np.arange(len(holds)), -int(holds.argmin()))
    parts = np.split(order, np.flatnonzero(np.diff(holds[order])) + 1)
    return [part for part in parts if holds[part[0]]]


def _bends(track, radius):
    """How far each that is tighter than a radius turns, and where its middle is."""
    headings = np.angle(np.diff(track.centerline @ [1, 1j], append=track.centerline[0] @ [1, 1j]))
    turns = (headings - np.roll(headings, 1) + np.pi) % (2 * np.pi) - np.pi
    runs = [run for side in (1, -1) for run in _runs(side * turns > track.spacing / radius)]
    bends = [(turns[run].sum(), run[len(run) // 2] * track.spacing) for run in runs]
    return sorted(bends, key=lambda bend: bend[1])


def _weaves(track, radius, within):
    """The most bends in a row that go left and right in turn, each so near the last."""
    turns, places = np.transpose(_bends(track, radius))
    follows = (turns[1:] * turns[:-1] < 0) & (np.diff(places) < within)
    return 1 + max(map(len, _runs(np.append(follows, False))), default=0)


def is_same_track(one, other):
    arrays = ("centerline", "widths", "barriers", "surfaces", "edges", "cones")
    facts = [(each.name, each.style, each.size, each.pit_lane) for each in (one, other)]
    return facts[0] == facts[1] and all(
        np.array_equal(getattr(one, name), getattr(other, name)) for name in arrays
    )


def model_of(car, scale, **changes):
    """By similarity: lengths go with the scale, masses with its cube, and times with its root."""
    powers = dict.fromkeys(("length", "width", "wheelbase", "mass_height", "wheel_radius"), 1)
    powers |= {"mass": 3, "brake_force": 3, "tank": 3, "drag": 2, "downforce": 2}
    powers |= {"idle_rpm": -0.5, "redline_rpm": -0.5, "fuel_per_joule": -1}
    figures = msgspec.to_builtins(car) | {"torque": [each * scale**4 for each in car.torque]}
    figures |= {name: figures[name] * scale**power for name, power in powers.items()}
    return msgspec.convert(figures | changes, racesim.Car)  # which checks every range


class WallRider(racesim.Driver):
    """It brakes only above a speed, and leaves the rest of every corner to the walls."""

    def __init__(self, top_speed, outside):
        self.top_speed, self.outside = top_speed, outside

    def drive(self, view):
        track, ahead = (
            view.track,
            view.distance + view.size * 6 + 0.35 * view.size**0.5 * view.speed,
        )
        bend = track.curvature[track.sample_at(ahead + view.size * 15)]
        target = complex(*track.point_at(ahead, -self.outside * np.sign(bend) * view.width / 2))
        seen = (target - complex(view.x, view.y)) * np.exp(-1j * view.yaw)
        steer = np.arctan(2 * view.car.wheelbase * seen.imag / abs(seen) ** 2) / view.car.steer_lock
        excess = view.speed - self.top_speed * view.size**0.5
        return racesim.Controls(steer, throttle=-excess, brake=excess - 1)
