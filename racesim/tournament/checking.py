"""Trying a submission for a few seconds, to find what is wrong before a round does."""

from racesim.tournament.heats import Heat
from racesim.tournament.tournament import Tournament

CHECK_TIME = 30.0  # s of a race
LEAST_HEADWAY = 0.002  # share of a lap that it must have gained by then


def find_problem(plan: Tournament, driver: int) -> str:
    """Empty if there is none."""
    account = plan.run(Heat("check", 0, (driver,)), seconds=CHECK_TIME)
    [car], trace = account.results.cars, account.trace
    steps, seconds = account.step_times.get(driver, (0, 0.0))
    if car.error:
        return car.error
    if car.wrong_way:
        return "it drives the wrong way round"
    if car.status not in ("running", "finished"):
        return f"its race ends after {car.time_s:.0f} s: {car.status.replace('_', ' ')}"
    if trace and trace.progress[-1] - trace.progress[0] < LEAST_HEADWAY * plan.track_of(0).length:
        return f"it does not drive off within {CHECK_TIME:g} s"
    if (budget := plan.patience.budget) and seconds > steps * budget:
        return (
            f"its steps take {1000 * seconds / steps:.0f} ms, and the budget is {1000 * budget:g}"
        )
    return ""
