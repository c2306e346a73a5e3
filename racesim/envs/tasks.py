"""The named tasks. Each is the one environment with options that suit a learner, and a test.

Scores rely on every figure here: a change makes a new version of the task.
"""

from types import MappingProxyType
from typing import Any

from racesim.envs.exams import AgainstTheClock, Duels, Exam, ThroughTheField
from racesim.support.errors import InputError
from racesim.support.text import nearest

VERSION = 0
# An action is worth a share of the grip, for 0.2 s. Leaving the road ends the episode.
LEARNABLE = {"aids": True, "action_repeat": 10, "start": "random", "off_road": "four_wheels"}
LEARNABLE |= {"reward_scale": 0.05}  # so that a value network need not count beyond a few
BY_MAP = LEARNABLE | {"lookahead": 12, "traction": True}
_OPTIONS: dict[str, dict[str, Any]] = {
    "TimeTrial": BY_MAP,
    "Rally": BY_MAP | {"style": "rally", "physics": "dynamic"},
    "Indoor": LEARNABLE
    | {"style": "indoor", "observation": "lidar", "rays": 55, "field_of_view": 270}
    | {"action_repeat": 4, "delay": 0.04, "noise": 0.005},
    "Obstacles": BY_MAP | {"length": 1500, "obstacles": 4, "rivals": 2, "proximity": False},
    "Overtake": BY_MAP
    | {"opponents": ("sensor", "sensor", "ars", "torcs"), "grid": "back"}
    | {"rivals": 3, "proximity": False},
    "Duel": BY_MAP
    | {"opponents": ("ace",), "start": "duel", "time_limit": 20}
    | {"action_repeat": 5, "rivals": 2, "proximity": False},
}
EXAMS: dict[str, type[Exam]] = dict.fromkeys(_OPTIONS, AgainstTheClock)
EXAMS |= {"Overtake": ThroughTheField, "Duel": Duels}
# Read-only, since a change would change the test too. `|` gives a copy to change.
TASKS = MappingProxyType({task: MappingProxyType(each) for task, each in _OPTIONS.items()})


def id_of(task: str) -> str:
    return f"racesim/{task}-v{VERSION}"


def task_named(name: str) -> str:
    """It may be given in any letter case, or by its whole id."""
    for task in TASKS:
        if str(name).lower() in {task.lower(), id_of(task).lower(), f"{task}-v{VERSION}".lower()}:
            return task
    hint = nearest(name, TASKS) or f"; they are {', '.join(TASKS)}"
    raise InputError(f"there is no task {name!r}{hint}")
