"""`racesim career`."""

from racesim.cli import terminal
from racesim.cli.racing import play_in_window
from racesim.game.preferences import Preferences


def career() -> None:
    """Go on with your career, or start one: a ladder of cups, from karts to formula cars."""
    terminal.has_display(is_driven=True)
    from racesim.ui.screens.menu.career import CareerWay

    play_in_window(CareerWay.CONTINUE, Preferences(), terminal.print_results)
