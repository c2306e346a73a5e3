"""The referee's two turns in each step: before the cars move, and after."""

from racesim.jit.compiled import kernel, part
from racesim.rules import headway, pits, retirement
from racesim.rules.clean_laps import watch_lap
from racesim.rules.collisions import judge_contact, note_contact, watch_driving
from racesim.rules.cones import judge_cones
from racesim.rules.events import CONTACT
from racesim.rules.laps import time_lap
from racesim.rules.parking import park
from racesim.rules.records import DRIVER_ERROR, FINISHED, RUNNING, Orders
from racesim.rules.reports import report
from racesim.rules.rescue import is_road_clear
from racesim.rules.scene import Scene
from racesim.rules.shortcuts import judge_shortcut
from racesim.rules.wall_riding import judge_wall_hit
from racesim.rules.weaving import LOOK_STEPS, judge_weaving
from racesim.sim.state import STEP
from racesim.sim.step import hold, set_controls


@kernel
def pass_on(scene: Scene, index: int, orders: Orders) -> None:
    """Set a car's controls to its driver's orders, as far as the rules let it drive."""
    car, timing = scene.cars[index], scene.timings[index]
    if timing.status != RUNNING:
        park(car, scene.specs[index], timing, scene.notes[index], scene.road, scene.track)
        return
    set_controls(car, orders.steer, orders.throttle, orders.brake, orders.handbrake, orders.gear)
    if scene.clock.step * STEP < timing.held_until:
        hold(car)


@part
def judge(scene: Scene) -> None:
    """Apply the rules to the step that has just been taken."""
    clock, competitors = scene.clock, len(scene.limits)
    flag_is_out = clock.flag_is_out
    if scene.rules.stewards and clock.running:
        _steward(scene)
    for index in range(competitors):
        if scene.timings[index].status == RUNNING:
            _judge_car(scene, index)
            flag_is_out |= scene.timings[index].status == FINISHED
            clock.has_events |= scene.notes[index].events != 0 or scene.notes[index].crew_waits
    clock.flag_is_out = flag_is_out  # only now: it is for those who cross the line in a later step
    for index in range(competitors, len(scene.cars)):
        # Traffic that ran dry would block the road.
        scene.cars[index].fuel, scene.cars[index].damage = scene.specs[index].tank, 0.0


@kernel
def _steward(scene: Scene) -> None:
    time, flag_is_out = scene.clock.step * STEP, scene.clock.flag_is_out
    if len(scene.cars) > 1:
        for index in range(len(scene.cars)):
            note_contact(scene, index, time)
        for index in range(len(scene.cars)):
            judge_contact(scene, index, time)
        for index in range(len(scene.cars)):
            watch_driving(scene, index, time)
        if scene.rules.contact and scene.clock.step % LOOK_STEPS == 0:
            judge_weaving(scene, time)
    for index in range(len(scene.limits)):
        car, timing = scene.cars[index], scene.timings[index]
        if timing.status == RUNNING:
            last_lap = timing.laps + 1 if flag_is_out else scene.rules.laps
            judge_shortcut(scene, index, time, car.progress >= last_lap * car.lap_length)


@kernel
def _judge_car(scene: Scene, index: int) -> None:
    car, timing, notes = scene.cars[index], scene.timings[index], scene.notes[index]
    limits, clock, time = scene.limits[index], scene.clock, scene.clock.step * STEP
    has_hit_wall = watch_lap(car, timing, notes, scene.rules)
    if has_hit_wall and scene.rules.stewards and len(scene.limits) > 1:
        judge_wall_hit(scene, index)
    if scene.track.cone_radius:
        judge_cones(scene, index)
    if car.contacts > notes.contacts:
        notes.contacts = car.contacts
        report(notes, CONTACT, car.impact)
    headway.note_direction(car, notes)
    if time_lap(car, timing, notes, scene.rules, time):
        headway.note_lap(notes, clock)
        scene.lap_ends[index, timing.laps - 1].time = timing.lap_start
        if clock.flag_is_out or timing.laps == scene.rules.laps:
            retirement.end_race(car, timing, notes, limits, clock, FINISHED)
            return
    is_visiting_pits = car.in_pit_lane or notes.served or notes.sped_for > 0
    queues = is_visiting_pits and _judge_pit_lane(scene, index)
    if notes.rescued and time >= timing.held_until:
        car.solid = is_road_clear(scene.bodies, car, scene.rules.contact)
        notes.rescued = not car.solid

    headway.note_headway(scene, index, queues)
    status = retirement.reason_to_retire(car, scene.specs[index], timing, notes, limits, clock)
    status = DRIVER_ERROR if scene.orders[index].withdraws else status
    if status != RUNNING:
        retirement.end_race(car, timing, notes, limits, clock, status)


@kernel
def _judge_pit_lane(scene: Scene, index: int) -> bool:
    """Returns whether the car may be queuing behind a crew at work."""
    car, timing, notes = scene.cars[index], scene.timings[index], scene.notes[index]
    spec, orders, time = scene.specs[index], scene.orders[index], scene.clock.step * STEP
    pits.check_speed(car, timing, notes, scene.track, scene.rules.straying_time)
    crews_at_work, at_own_box = pits.count_busy_crews(scene.timings, timing.pit_box)
    asks = orders.pit and not notes.served and pits.stands_in_box(car, spec, timing, notes)
    if timing.in_service and time >= timing.held_until:
        pits.end_service(car, timing, notes)
    elif asks and not at_own_box:
        timing.in_service = notes.served = notes.crew_waits = True
        if orders.has_service:
            pits.begin_service(car, spec, timing, notes, orders, time)
    return car.in_pit_lane and crews_at_work > 0
