"""What may be asked of the generator."""

from typing import Annotated, Literal

from msgspec import Meta

SEEDS = (0, 2**63 - 1)
LENGTHS, DEFAULT_LENGTH = (1000, 10_000), 3000.0  # m
WIDTHS, DEFAULT_WIDTH = (8, 20), 12.0  # m

Hull = Literal["concave", "convex"]
Seed = Annotated[int, Meta(ge=SEEDS[0], le=SEEDS[1])]
Length = Annotated[float, Meta(ge=LENGTHS[0], le=LENGTHS[1])]
Width = Annotated[float, Meta(ge=WIDTHS[0], le=WIDTHS[1])]
