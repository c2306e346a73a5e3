"""What a driver may be doing, for the window's overlay to name."""

TACTICS = (
    "racing", "recovering", "going round", "in the tow", "passing", "outbraking", "side by side",
    "cutback", "backing out", "defending", "holding the inside", "giving room", "letting by",
    "pitting", "queuing", "in the box", "leaving the pits",
    "lifting", "understeer", "sliding", "countersteer", "turning round",
)  # fmt: skip

RACING = TACTICS.index("racing")
RECOVERING = TACTICS.index("recovering")
GOING_ROUND = TACTICS.index("going round")
IN_THE_TOW = TACTICS.index("in the tow")
PASSING = TACTICS.index("passing")
OUTBRAKING = TACTICS.index("outbraking")
SIDE_BY_SIDE = TACTICS.index("side by side")
CUTBACK = TACTICS.index("cutback")
BACKING_OUT = TACTICS.index("backing out")
DEFENDING = TACTICS.index("defending")
HOLDING = TACTICS.index("holding the inside")
GIVING_ROOM = TACTICS.index("giving room")
LETTING_BY = TACTICS.index("letting by")
INBOUND = TACTICS.index("pitting")
QUEUING = TACTICS.index("queuing")
IN_THE_BOX = TACTICS.index("in the box")
OUTBOUND = TACTICS.index("leaving the pits")
LIFTING = TACTICS.index("lifting")
UNDERSTEERING = TACTICS.index("understeer")
SLIDING = TACTICS.index("sliding")
COUNTERSTEERING = TACTICS.index("countersteer")
TURNING_ROUND = TACTICS.index("turning round")
