"""The list of built-in drivers, and the kernel that calls the right one."""

from racesim.drivers.ace.driver import Ace
from racesim.drivers.ars.judgment import Ars
from racesim.drivers.brains.driver import Neural, Sensor
from racesim.drivers.built_in import BuiltIn, Drive, Plan
from racesim.drivers.follower import Follower
from racesim.drivers.learned import Learned
from racesim.drivers.memory import Memory
from racesim.drivers.readings import Readings
from racesim.drivers.torcs import Torcs
from racesim.rules.records import Orders
from racesim.sim.compiled import kernel
from racesim.sim.state import AUTOMATIC

# Those of the default race and the menu, the slowest first.
RACERS: dict[str, type[BuiltIn]] = {kind.name: kind for kind in (Sensor, Ars, Torcs, Neural, Ace)}
# All that can be asked for by name. A new driver goes here, or among the racers.
BUILT_IN: dict[str, type[BuiltIn]] = {Follower.name: Follower, **RACERS, Learned.name: Learned}

# The quicker ones start behind, so that there is overtaking to watch.
DEFAULT_FIELD = tuple(name for name in RACERS for _ in range(2))

KERNELS: list[Drive] = list(dict.fromkeys(kind.drive for kind in BUILT_IN.values()))
OUTSIDE = -1  # in place of a kernel's number: someone else fills in this car's orders
LIFTING_SPEED = 12.0  # m/s: any slower, as in gravel, every driver uses all the throttle


@kernel
def _no_kernel(number: int, view: Readings, plan: Plan, memory: Memory, orders: Orders) -> None:
    return


def _chain(first: int):  # type: ignore[no-untyped-def]
    """`if number == 0: ... elif number == 1: ...`, since a kernel cannot look one up in a list."""
    if first == len(KERNELS):
        return _no_kernel
    own, later = KERNELS[first], _chain(first + 1)

    @kernel
    def choose(number: int, view: Readings, plan: Plan, memory: Memory, orders: Orders) -> None:
        if number == first:
            own(view, plan, memory, orders)
        else:
            later(number, view, plan, memory, orders)

    return choose


_call_kernel = _chain(0)


@kernel
def drive(number: int, view: Readings, plan: Plan, memory: Memory, orders: Orders) -> None:
    """Orders begin each step as `Controls()` does."""
    orders.steer = orders.throttle = orders.brake = 0.0
    orders.gear, orders.pit, orders.has_service = AUTOMATIC, False, True
    _call_kernel(number, view, plan, memory, orders)
    if memory.lift and view.speed > LIFTING_SPEED:
        orders.throttle = min(orders.throttle, 1 - memory.lift)
