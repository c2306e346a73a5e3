"""`racesim evaluate`."""

from typing import Any

from racesim.cli import terminal
from racesim.support.errors import InputError


def evaluate(driver: str, /, *, task: str = "TimeTrial", json: bool = False) -> None:
    """Score a driver on a task's fixed test: 0 for not finishing, and 1 for the reference time.

    Parameters
    ----------
    driver
        An ONNX file, a built-in driver's name, a bot, a brain file, or random.
    task
        TimeTrial, Rally, Indoor, Obstacles or Overtake.
    json
        Print the result as JSON, with every episode.
    """
    try:
        from racesim.envs.evaluation import TEST_SEEDS, TaskTest
    except ImportError as error:
        raise InputError(str(error)) from error
    with terminal.results_only(terminal.print_json if json else _print_summary) as report:
        test = TaskTest(driver, task)
        outcomes = terminal.with_progress(test.outcomes(), len(TEST_SEEDS), "Episodes")
        report(test.summary(list(outcomes)))


def _print_summary(result: dict[str, Any]) -> None:
    from racesim.envs.evaluation import ADVANTAGES

    low, high = result["interval"]
    terminal.print_line(
        f"{result['task']}, racesim {result['racesim_version']}: "
        f"score {result['score']:.3f}, with a 95 % interval of {low:.3f} to {high:.3f}"
    )
    terminal.print_line(
        f"Of {result['episodes']} episodes, {100 * result['finished']:.0f} % finished "
        f"and {100 * result['clean']:.0f} % were clean"
    )
    if advantages := result["advantages"]:
        words = "; ".join(ADVANTAGES[name] for name in advantages)
        terminal.print_line(f"Not on equal terms with the task's own agent: {words}")
    if senses := result["own_senses"]:
        changes = ", ".join(f"{name}={value!r}" for name, value in senses.items())
        terminal.print_line(f"It sees and acts unlike the task's own agent: {changes}")
