"""The window, for a race that a Python program has set up."""

from racesim.game.settings import Preferences
from racesim.race.race import Race
from racesim.race.replay.recorder import Recorder
from racesim.support.errors import InputError
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.draw.camera import Camera, Mode
from racesim.ui.platform.window import has_display, open_window
from racesim.ui.screens.race import RaceScreen
from racesim.ui.screens.replay import play_back


class _OneRace(LiveBroadcast):
    footer = "B plays it back · K keeps the replay · Esc leaves"
    invitation = "Tab follows the next car · H lists the keys · Esc leaves"


def show_race(race: Race) -> None:
    """Until someone leaves. The camera starts on the first Python driver, if there is one."""
    if not has_display():
        raise InputError("watching needs a window, and there is no display: use race.run()")
    own = [index for index, entry in enumerate(race.setup.field) if not entry.built_in]
    with open_window(Preferences()) as window, Recorder(race) as recorder:
        camera = Camera(Mode.FOLLOW) if own and race.person is None else None
        live = window.wait_for(lambda: _OneRace(race, camera), "Laying out the track")
        live.followed = own[0] if camera else live.followed
        screen = RaceScreen(window, live, recorder, can_change=False)
        window.set_title(race.track.name)
        while screen.run() == "replay" and play_back(screen, recorder) != "quit":
            screen.hold_for_person()
