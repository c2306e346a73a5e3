"""The window, for a race that a Python program has set up."""

from racesim.game.preferences import Preferences
from racesim.race.race import Race
from racesim.support.errors import InputError
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.draw.camera import Camera, Mode
from racesim.ui.platform.window import has_display, open_window
from racesim.ui.screens.editor.flow import edit_track
from racesim.ui.screens.exits import Exit
from racesim.ui.screens.run_race import run_race


class _OneRace(LiveBroadcast):
    footer = "B plays it back · K keeps the replay · Esc menu"
    invitation = "Tab follows the next car · H lists the keys · Esc menu"


def show_race(race: Race) -> None:
    """Until someone leaves. The camera starts on the first Python driver, if there is one."""
    if not has_display():
        raise InputError("watching needs a window, and there is no display: use race.run()")
    own = [index for index, entry in enumerate(race.setup.field) if not entry.built_in]
    with open_window(Preferences()) as window:
        camera = Camera(Mode.FOLLOW) if own and not race.people else None
        live = window.wait_for(lambda: _OneRace(race, camera), "Laying out the track")
        live.follow(own[0] if camera else live.followed)
        run_race(window, live, [Exit.EDIT], {Exit.EDIT: edit_track})
