"""Reading records from bytes without numpy, which takes several times as long for one or two."""

from struct import Struct
from typing import Any

import numpy as np

from racesim.jit.records import Record, field_names

CODES = {np.float64: "d", np.int64: "q", np.bool_: "?"}


def unpacker(kind: type[Record], base: type[Record]) -> Struct:
    """For the fields that a kind of record has from its base."""
    fields: Any = kind.dtype.fields
    layout, end = "=", 0
    for name in field_names(base):
        field, offset = fields[name]
        layout += f"{offset - end}x{CODES[field.type]}"
        end = offset + field.itemsize
    return Struct(f"{layout}{kind.dtype.itemsize - end}x")
