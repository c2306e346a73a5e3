"""Slowing a built-in driver, in a car that stays as it is."""

from dataclasses import replace

from racesim.drivers.built_in.base import BuiltIn

# A lap takes about t times as long with t to these powers of the grip, and of the throttle. Holding
# back both keeps a slow driver from being a rocket on the straights and a roadblock in the corners.
GRIP_POWER, THROTTLE_POWER = -2.15, -1.9
# Corners are tighter off its line. With grip to spare, a fight need not drop it out of the pack.
OFF_LINE_GRIP = 1.25  # times that on its line


def held_back(driver: BuiltIn, slowness: float, leaning: float = 0.0) -> BuiltIn:
    """`leaning` above 0 spares the throttle, at the cost of the grip."""
    grip = slowness ** (GRIP_POWER * (1 + leaning))
    throttle = slowness ** (THROTTLE_POWER * (1 - leaning))
    off_line = min(OFF_LINE_GRIP, 1 / grip)
    return replace(driver, margin=1 - grip, lift=1 - throttle, off_line=off_line)
