"""A day at a track, as lap timers write it down."""

import numpy as np
import shapely
from scipy.interpolate import CubicSpline

from tests.support.track_files import METERS

PADDOCK, PIT_LANE, LANE_REACH = 70.0, 20.0, 200.0  # m beside the start line; and m along the lap


def track_day(track, rng, noise=1.0, rate=10, laps=8, stops=1):
    """The x and y of each fix, and its lap. The car stands in the paddock, and in the pits."""
    along = np.arange(0, laps * track.length)
    places = along % track.length
    bends = np.interp(places, track.distances, abs(track.curvature))
    speeds = np.minimum(55, (9 / np.maximum(bends, 1e-4)) ** 0.5)
    speeds = np.minimum.accumulate(speeds**2 - 8 * along) + 8 * along
    speeds = np.minimum.accumulate((speeds + 16 * along)[::-1])[::-1] - 16 * along
    offsets = wander(rng, along, 300, 1.5)
    visits = [0, laps, *rng.choice(np.arange(2, laps - 1), stops, replace=False)]
    from_box = abs(along[:, None] - np.multiply(visits, track.length)).min(axis=1)
    in_lane = np.clip((LANE_REACH - from_box) / 80, 0, 1)
    offsets += PIT_LANE * in_lane + PADDOCK * np.clip(1 - np.minimum(along, along[::-1]) / 30, 0, 1)
    seconds = 1 / np.where(in_lane == 1, 15, speeds**0.5) + 30 * (from_box < 1)
    normals = (track.offset_line(1.0) - track.centerline) @ [1, 1j]
    line, normal = (
        np.interp(places, track.distances, each, period=track.length)
        for each in (track.centerline @ [1, 1j], normals)
    )
    times = np.arange(0, seconds.sum(), 1 / rate)
    reached = np.interp(times, seconds.cumsum(), along)
    fixes = np.interp(reached, along, line + offsets * normal)
    drift = np.column_stack([wander(rng, times, 40, noise) for _ in "xy"])
    points = np.column_stack([fixes.real, fixes.imag]) + drift + rng.normal(0, noise, drift.shape)
    return points, (reached // track.length).astype(int)


def wander(rng, along, span, deviation):
    knots = np.arange(-span, along[-1] + 2 * span, span)
    return CubicSpline(knots, rng.normal(0, deviation, len(knots)))(along)


def degrees(points):
    return (points / METERS + [-3, 45]).tolist()


def gpx(points, laps):
    fixes = (
        f'<trkpt lat="{lat:.7f}" lon="{lon:.7f}"><ele>12.0</ele>'
        "<time>2026-05-01T10:00:00Z</time></trkpt>"
        for lon, lat in degrees(points)
    )
    head = '<?xml version="1.0"?>\n<gpx xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>'
    return "\n".join([head, *fixes, "</trkseg></trk></gpx>"])


def kml(points, laps):
    """With a line for each lap."""
    lines = (
        " ".join(f"{lon:.7f},{lat:.7f},0" for lon, lat in degrees(points[laps == lap]))
        for lap in np.unique(laps)
    )
    marks = (
        f"<Placemark><name>Lap {lap}</name><LineString><coordinates>\n{line}\n</coordinates>"
        "</LineString></Placemark>"
        for lap, line in enumerate(lines)
    )
    return "\n".join(["<kml><Document>", *marks, "</Document></kml>"])


def vbo(points, laps):
    lon, lat = degrees(points[np.argmax(laps == 1)])
    head = [
        "File created on 01/05/2026 @ 10:00:00\n\n[header]\nsatellites\ntime\nlatitude\nlongitude",
        f"\n[laptiming]\nStart {-60 * lon:+.5f} {60 * lat:+.5f} 0.0 0.0 ¬ Start / Finish",
        "\n[column names]\nsats time lat long velocity\n\n[data]",
        "000 100000.00 +00000.000000 +00000.000000 000.000",
    ]
    rows = (
        f"009 100000.00 {60 * lat:+013.6f} {-60 * lon:+013.6f} 090.000 "
        for lon, lat in degrees(points)
    )
    return "\n".join([*head, *rows])


def racechrono(points, laps):
    """Rows of other sensors have no position."""
    head = [
        'A session\nFormat,3\nSession title,"Spring, morning"\nCreated,01/05/2026,10:00\n',
        "timestamp,fragment_id,lap_number,elapsed_time,latitude,longitude,speed,"
        "lateral_acc,x_acc,y_acc" + ",channel" * 18,
        "unix time,,,s,deg,deg,m/s,G,G,G",
        ",,,,100: gps,100: gps,100: gps,calc,101: acc,101: acc",
        "1777629600.000,0,,0.000,,,,,0.01,0.02",
    ]
    rows = (
        f"1777629600.040,0,{lap or ''},0.040,{lat:.7f},{lon:.7f},25.000,0.1,0.2,0.3"
        + ",123.4567" * 18
        for (lon, lat), lap in zip(degrees(points), laps.tolist(), strict=True)
    )
    return "\n".join([*head, *rows])


def trackaddict(points, laps):
    """Each fix is repeated until the next, and comments come between the laps."""
    rows = ['# A lap timer\n"Time","Lap","GPS_Update","Latitude","Longitude","Accel X","Accel Y"']
    for lap in np.unique(laps):
        for lon, lat in degrees(points[laps == lap]):
            rows += [f"0.100,{lap},{is_new},{lat:.7f},{lon:.7f},0.10,-0.20" for is_new in (1, 0)]
        rows.append(f"# Lap {lap}: 00:01:07.354")
    return "\n".join([*rows, "# Session End"])


def aim(points, laps):
    names = '"Time","GPS Speed","GPS LatAcc","GPS LonAcc","GPS Latitude","GPS Longitude"'
    head = [
        '"Format","AiM CSV File"\n"Sample Rate","20"\n"Beacon Markers","80.1","160.2","240.3"\n',
        *[names] * 2,
        '"s","km/h","g","g","deg","deg"\n"1","2","3","4","5","6"\n',
    ]
    rows = (f'"0.050","90.0","0.1","0.2","{lat:.8f}","{lon:.8f}"' for lon, lat in degrees(points))
    return "\n".join([*head, *rows])


def meters(points, laps):
    return "\n".join(["x,y", *(f"{x:.2f},{y:.2f}" for x, y in points.tolist())])


LOGGERS = {
    "day.gpx": gpx,
    "day.kml": kml,
    "day.vbo": vbo,
    "racechrono.csv": racechrono,
    "trackaddict.csv": trackaddict,
    "aim.csv": aim,
    "meters.csv": meters,
}


def gpx_in_segments(parts):
    """As a watch writes it when it is stopped and started again."""
    head, tail = gpx(np.empty((0, 2)), None).split("\n</trkseg>")
    segments = (
        gpx(part, None).removeprefix(head).removesuffix(f"</trkseg>{tail}") for part in parts
    )
    return head + "</trkseg><trkseg>".join(segments) + f"</trkseg>{tail}"


def along(line, rng, step=12.0, noise=0.5):
    """Fixes at a steady pace along a line of x and y."""
    line = shapely.LineString(line)
    places = np.arange(rng.uniform(0, step), line.length, step)
    points = shapely.get_coordinates(shapely.line_interpolate_point(line, places))
    return points + rng.normal(0, noise, points.shape)


def stadium(straight, radius=60.0):
    """Counterclockwise from (0, 0). All of one radius have the bend before that in common."""
    turn = radius * np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 60))
    lap = np.r_[-1j * radius, straight - 50 + turn, -50 - turn, -1j * radius] + 1j * radius
    return np.column_stack([lap.real, lap.imag])
