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
        return racesim.Controls(steer, throttle=(min(11, 20 * view.size) - view.speed) / 4)
"""


def write_bot(path, habit="pass", head=""):
    """It runs `head` on loading and `habit` a second after the start, and otherwise laps slowly."""
    path.parent.mkdir(exist_ok=True, parents=True)
    path.write_text(SOURCE.format(habit=habit, head=head), "utf-8")
    return str(path)


SCRIPT = """
import json, sys, time
{head}
for line in sys.stdin:
    view, answer = json.loads(line), {{}}
    if view["type"] == "start":
        start = view
    if view["type"] == "drive":
        steer = (view["angle"] - view["offset"] / view["width"]) / start["car"]["steer_lock"]
        speed = min(11, 20 * view.get("size", 1))
        answer = {{"steer": steer, "throttle": (speed - view["speed"]) / 4}}
    {habit}
    print(json.dumps(answer), flush=True)
"""


def write_program(folder, habit="pass", head="", manifest='run = "python bot.py"'):
    """The same bot, speaking JSON. It runs `habit` before each answer."""
    folder.mkdir(exist_ok=True, parents=True)
    (folder / "bot.py").write_text(SCRIPT.format(habit=habit, head=head), "utf-8")
    (folder / "bot.toml").write_text(manifest, "utf-8")
    return str(folder)
