"""A map of the track as SVG."""

import re
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from racesim.support.text import printable
from racesim.track import plan
from racesim.track.pictures import fit_shapes
from racesim.track.shape import TrackShape

WIDTH, HEIGHT, MARGIN, HEADING = 1200, 900, 50, 130  # pixels
BEGINNING = re.compile(
    rb'<\?xml[^>]*>\s<svg [^>]* viewBox="0 0 %d %d"><title' % (WIDTH, HEIGHT)
    + rb'.*?<rect width="100%" height="100%" [^>]*/><polygon '
)


def was_written_here(content: bytes) -> bool:
    """A drawing program that has saved it since will have laid it out in its own way."""
    return bool(BEGINNING.match(content))


def encode(track: TrackShape) -> bytes:
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {WIDTH} {HEIGHT}")
    SubElement(svg, "title").text = printable(track.name)
    SubElement(svg, "rect", width="100%", height="100%", fill=plan.PAPER)
    frame = np.array([[MARGIN, HEADING], [WIDTH - MARGIN, HEIGHT - MARGIN]])
    for outline, color in fit_shapes(plan.plan_shapes(track), frame):
        points = " ".join(f"{x:.2f},{y:.2f}" for x, y in outline)
        SubElement(svg, "polygon", points=points, fill=color)
    for text, top, size, color in (
        (printable(track.name), 64, 36, plan.INK),
        (plan.caption(track), 100, 24, plan.FAINT_INK),
    ):
        style = f"font: 600 {size}px sans-serif"
        SubElement(svg, "text", x=str(MARGIN), y=str(top), fill=color, style=style).text = text
    return tostring(svg, encoding="utf-8", xml_declaration=True)
