"""A bot in its own process that speaks SCR, and needs nothing but Python.

Start `racesim --drivers scr torcs`, and then `python scr_client.py [PORT]`.
"""

import math
import re
import socket
import sys

DEGREES = (-90, -60, -40, -30, -20, -15, -10, -5, -2, 0, 2, 5, 10, 15, 20, 30, 40, 60, 90)
FULL_LOCK = math.radians(21)
UPSHIFT, DOWNSHIFT = 8000, 4000  # rpm
PATIENCE = 60  # s for the race to answer


def read_state(message: bytes) -> dict[str, list[float]]:
    groups = re.findall(r"\((\w+) ([^)]*)\)", message.decode("ascii"))
    return {name: [float(value) for value in values.split()] for name, values in groups}


def drive(state: dict[str, list[float]]) -> str:
    (angle,), (position,), (gear,), (rpm,), (kmh,) = (
        state[name] for name in ("angle", "trackPos", "gear", "rpm", "speedX")
    )
    room = max(0.0, *state["track"][8:11])
    too_slow = 3.6 * math.sqrt(50 + 9 * room) - kmh
    steer = (angle - 0.35 * position) / FULL_LOCK / max(1.0, kmh / 60)
    gear = min(6, max(1, gear + (rpm > UPSHIFT and gear < kmh / 50) - (rpm < DOWNSHIFT)))
    accel, brake = min(0.7, too_slow / 15), -too_slow / 15
    return f"(accel {accel:.3f})(brake {brake:.3f})(gear {gear:.0f})(steer {steer:.4f})"


def join(link: socket.socket, server: tuple[str, int]) -> None:
    """Say hello once a second until the race answers."""
    link.settimeout(1)
    for _ in range(PATIENCE):
        link.sendto(f"SCR(init {' '.join(map(str, DEGREES))})".encode(), server)
        try:
            if link.recv(1000).startswith(b"***identified***"):
                link.settimeout(None)
                return
        except (TimeoutError, ConnectionResetError):
            pass
    sys.exit(f"No race answered on port {server[1]}")


def race(port: int) -> None:
    server = "127.0.0.1", port
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as link:
        join(link, server)
        while not (message := link.recv(1000)).startswith(b"***shutdown***"):
            if message.startswith(b"***restart***"):
                join(link, server)
            else:
                link.sendto(drive(read_state(message)).encode(), server)


if __name__ == "__main__":
    race(int(sys.argv[1]) if len(sys.argv) > 1 else 3001)
