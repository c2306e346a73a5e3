"""Bot files with a given habit."""

SOURCE = """
import os
import racesim

NAME = ""
{head}

class Bot(racesim.Driver):
    name = NAME

    def drive(self, view):
        if 1 <= view.time < 1.01:
            {habit}
        steer = (view.angle - view.offset / view.width) / view.car.steer_lock
        return racesim.Controls(steer, throttle=(11 - view.speed) / 4)
"""


def write_bot(path, habit="pass", head=""):
    """It runs `head` on loading and `habit` a second after the start, and otherwise laps slowly."""
    path.parent.mkdir(exist_ok=True)
    path.write_text(SOURCE.format(habit=habit, head=head), "utf-8")
    return str(path)
