"""One car's race: its laps, its stops, and how it ends."""

from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from racesim.race import pit_rules
from racesim.race.cockpit import Cockpit, Orders
from racesim.race.driver import Driver, PitService
from racesim.race.events import Event
from racesim.race.results import CarResult, Status
from racesim.race.sheet import Sheet
from racesim.race.view import View
from racesim.sim.body import WRECKED
from racesim.sim.car import Car
from racesim.sim.state import STEP, Row

LEAST_HEADWAY, HEADWAY_TIME = 50.0, 60.0  # a bot that gains fewer m in so many s times out
COASTING_BRAKE = 0.25
RESCUE_TIME = 3.0  # s that a rescued car stands still
CLEAR_ROAD = (-30.0, 10.0)  # m behind and ahead free of cars, before a rescued one is solid again


class Entrant:
    """The marshal of one car. Each step it passes on the driver's orders, and applies the rules."""

    def __init__(self, index: int, row: Row, kind: str, driver: Driver, sheet: Sheet) -> None:
        self.index = index
        self.kind = kind
        self.cockpit = Cockpit(driver, sheet.name)
        self.sheet = sheet
        self.running = True
        self.events: list[Event] = []
        self._row = row
        self._final_row: Row = None
        self._held_until = 0.0
        self._rescued = False
        self._contacts = 0
        self._progress = self._headway_mark = float(row.progress)
        self._headway_time = 0.0
        self._service: PitService | None = None
        self._served = self._penalized = False  # on this visit to the pit lane

    def orders(self, view: View) -> Orders:
        if not self.running:
            return self._coast(view)
        orders = self.cockpit.orders(view)
        if view.time < self._held_until:
            return orders[0], orders[1], 1.0, 0
        return orders

    def judge(self, view: View, flag_is_out: bool, busy_boxes: Collection[float | None]) -> None:
        """Apply the rules to the step that has just been taken."""
        if view.wheels_off == 4 and self.sheet.lap_is_clean:
            self._note(lap_is_clean=False)
        if view.contacts > self._contacts:
            self._contacts = view.contacts
            self.events.append(Event("contact", self.index, view.impact))
        line = (len(self.sheet.lap_ends) + 1) * view.track.length
        if view.progress >= line:
            self._complete_lap(view, line, flag_is_out)
        self._progress = view.progress
        if view.in_pit_lane or self._served or self._penalized:
            self._judge_pit_lane(view, busy_boxes)
        if self._rescued and view.time >= self._held_until:
            self._rejoin(view)

        if view.progress > self._headway_mark + LEAST_HEADWAY or (view.in_pit_lane and busy_boxes):
            self._headway_mark, self._headway_time = view.progress, view.time
        if self.running and (status := self._reason_to_retire(view)):
            self._end(status, max(0.0, view.time), view.progress)

    def rescue(self, time: float) -> bool:
        """Hold the car, as a ghost, after marshals have moved it. Says whether they may."""
        if not self.running or time < self._held_until:
            return False
        self._held_until = time + RESCUE_TIME
        self._rescued, self._row.solid = True, False
        self._note(lap_is_clean=False)
        self.events.append(Event("rescue", self.index, RESCUE_TIME))
        return True

    def refit(self, car: Car) -> None:
        self._row.fuel, self._row.damage = car.tank, 0.0

    def result(self, position: int, time: float) -> CarResult:
        sheet, row = self.sheet, self._row if self.running else self._final_row
        return CarResult(
            position=position,
            name=sheet.name,
            driver=self.kind,
            status=sheet.status,
            laps=len(sheet.lap_ends),
            time_s=round((time if self.running else sheet.end_time) + sheet.penalty, 3),
            lap_times_s=[round(lap, 3) for lap in sheet.lap_times],
            best_lap_s=sheet.best_lap and round(sheet.best_lap, 3),
            off_track_s=round(float(row.off_road_time), 2),
            contacts=int(row.contacts),
            damage=int(row.damage),
            fuel_l=round(float(row.fuel), 2),
            pit_stops=sheet.pit_stops,
            penalty_s=sheet.penalty,
            error=self.cockpit.error,
        )

    def _note(self, **changes: Any) -> None:
        self.sheet = replace(self.sheet, **changes)

    def _complete_lap(self, view: View, line: float, flag_is_out: bool) -> None:
        crossed = view.time - STEP * (view.progress - line) / (view.progress - self._progress)
        lap_time = crossed - self.sheet.lap_start
        if self.sheet.lap_is_clean:
            self._note(best_lap=min(lap_time, self.sheet.best_lap or lap_time))
        self._note(lap_ends=(*self.sheet.lap_ends, crossed), lap_is_clean=True)
        self.events.append(Event("lap", self.index, lap_time))
        if flag_is_out or len(self.sheet.lap_ends) == view.laps:
            self._end("finished", crossed, line)

    def _judge_pit_lane(self, view: View, busy_boxes: Collection[float | None]) -> None:
        lane = view.track.pit_lane
        if lane is None or not self.running:
            return
        if lane.depth(view.distance, view.track.length) < 0:
            self._served = self._penalized = False
        elif view.in_pit_lane and not self._penalized and pit_rules.is_speeding(view, lane):
            self._penalized = True
            self._note(penalty=self.sheet.penalty + pit_rules.SPEEDING_PENALTY)
            self.events.append(Event("speeding", self.index, pit_rules.SPEEDING_PENALTY))
        elif self._service and view.time >= self._held_until:
            self._row.fuel += self._service.fuel
            self._row.damage -= self._service.repair
            self._service = None
            self._note(service_ends=None)
        elif self._asks_for_service(view) and self.sheet.pit_box not in busy_boxes:
            self._begin_service(view)

    def _asks_for_service(self, view: View) -> bool:
        return self.cockpit.wants_pit and not self._served and pit_rules.stands_in_box(view)

    def _begin_service(self, view: View) -> None:
        self._service = self.cockpit.service(view)
        if self._service:
            duration = pit_rules.service_time(self._service)
            self._served, self._held_until = True, view.time + duration
            self._note(service_ends=self._held_until, pit_stops=self.sheet.pit_stops + 1)
            self.events.append(Event("pit_stop", self.index, duration))

    def _rejoin(self, view: View) -> None:
        behind, ahead = CLEAR_ROAD
        if not any(behind < rival.gap < ahead for rival in view.rivals):
            self._rescued, self._row.solid = False, True

    def _reason_to_retire(self, view: View) -> Status | None:
        if self.cockpit.error is not None:
            return "driver_error"
        if view.damage >= WRECKED:
            return "wrecked"
        # A dry car may still roll over the line or into its box.
        if view.fuel <= 0 and abs(view.speed) < pit_rules.STANDSTILL and self._row.fuel <= 0:
            return None if self._service else "out_of_fuel"
        if view.time > self._headway_time + HEADWAY_TIME and not self.cockpit.driver.is_person:
            return "timed_out"
        return None

    def _end(self, status: Status, time: float, progress: float) -> None:
        self.running = self._row.solid = False
        self._final_row = self._row.copy()
        self._note(status=status, end_time=time, end_progress=progress, service_ends=None)
        self.events.append(Event("finish" if status == "finished" else "retirement", self.index))

    def _coast(self, view: View) -> Orders:
        """Out of the race, a car rolls to a halt as a ghost."""
        if abs(view.speed) < pit_rules.STANDSTILL:
            self._row.active = False
        steer = view.angle / view.car.steer_lock
        return max(-1.0, min(1.0, steer)), 0.0, COASTING_BRAKE, 0
