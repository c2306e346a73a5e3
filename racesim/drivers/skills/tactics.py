"""What a driver may be doing, for the window's overlay to name."""

TACTICS = (
    *("racing", "recovering", "passing", "giving room", "letting by"),
    *("pitting", "in the box", "leaving the pits"),
    *("lifting", "understeer", "sliding", "countersteer", "turning round"),
)
RACING, RECOVERING, PASSING, GIVING_ROOM, LETTING_BY = range(5)
INBOUND, IN_THE_BOX, OUTBOUND = range(5, 8)
LIFTING, UNDERSTEERING, SLIDING, COUNTERSTEERING, TURNING_ROUND = range(8, len(TACTICS))
