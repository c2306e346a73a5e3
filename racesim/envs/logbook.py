"""What an episode's cars were told, which is all that it takes to run it again.

That is far cheaper to keep than a replay, for which every car would be read after every step.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from racesim.envs.bots import Bots
from racesim.envs.episodes import Action
from racesim.jit.records import Table
from racesim.race.state import RaceState, copy_state


class Turn(NamedTuple):
    steps: int
    actions: bytes  # an `Action` for each car
    bot_orders: dict[int, bytes]  # by car


class Logbook(NamedTuple):
    """Of one episode."""

    start: RaceState  # of its race alone
    turns: list[Turn]

    def copy(self) -> "Logbook":
        return Logbook(self.start, [*self.turns])


def begin_logbook(state: RaceState, race: int) -> Logbook:
    own: list[Any] = [array[race : race + 1] for array in state]
    return Logbook(copy_state(RaceState(*own)._replace(workspace=state.workspace[:0])), [])


def note_turns(
    logbooks: dict[int, Logbook],
    steps: int,
    actions: Table[Action],
    state: RaceState,
    bots: Sequence[Bots],
) -> None:
    """After all the races have taken so many steps."""
    for race, logbook in logbooks.items():
        orders = {car: state.orders[race][car : car + 1].tobytes() for car in bots[race].guards}
        logbook.turns.append(Turn(steps, actions[race].tobytes(), orders))
