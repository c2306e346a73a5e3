"""`racesim evaluate`."""

from typing import Any

from racesim.cli import terminal
from racesim.support.errors import InputError


def evaluate(
    driver: str, /, *, task: str | None = None, against: str | None = None, json: bool = False
) -> None:
    """Score a driver on a task's fixed test: 1 for the reference time, or for winning every race.

    Parameters
    ----------
    driver
        An ONNX file, a built-in driver's name, a bot, a brain file, or random.
    task
        TimeTrial, Rally, Indoor, Obstacles, Overtake or Duel. The default is TimeTrial, or Duel
        with --against.
    against
        The opponent in Duel, in place of ace: any driver or file.
    json
        Print the result as JSON, with every episode.
    """
    try:
        from racesim.envs.evaluation import TaskTest
    except ImportError as error:
        raise InputError(str(error)) from error
    with terminal.results_only(terminal.print_json if json else _print_summary) as report:
        test = TaskTest(driver, task, against)
        outcomes = terminal.with_progress(test.exam.outcomes(), test.exam.episodes, "Episodes")
        report(test.summary(list(outcomes)))


def _print_summary(result: dict[str, Any]) -> None:
    from racesim.envs.evaluation import ADVANTAGES, FOULS

    low, high = result["interval"]
    terminal.print_line(
        f"{result['task']}, racesim {result['racesim_version']}: "
        f"score {result['score']:.3f}, with a 95 % interval of {low:.3f} to {high:.3f}"
    )
    terminal.print_line(
        f"Of {result['episodes']} episodes, {100 * result['finished']:.0f} % finished "
        f"and {100 * result['clean']:.0f} % were clean"
    )
    if opponents := result["opponents"]:
        terminal.print_line(
            f"Against {', '.join(opponents)}, it won {100 * result['wins']:.0f} %, its mean place "
            f"was {result['mean_place']:.2f}, and {100 * result['penalized']:.0f} % had a penalty"
        )
    for foul, words in FOULS.items():
        if count := sum(each["foul"] == foul for each in result["results"]):
            terminal.print_line(f"In {count}, it scored nothing because {words}")
    if advantages := result["advantages"]:
        words = "; ".join(ADVANTAGES[name] for name in advantages)
        terminal.print_line(f"Not on equal terms with the task's own agent: {words}")
    if senses := result["own_senses"]:
        changes = ", ".join(f"{name}={value!r}" for name, value in senses.items())
        terminal.print_line(f"It sees and acts unlike the task's own agent: {changes}")
