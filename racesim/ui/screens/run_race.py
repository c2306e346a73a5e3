"""The one way to run a race in the window, with the pause menu and all else that leads back."""

from collections.abc import Callable, Collection, Mapping, Sequence

from racesim.race.replay.recorder import Recorder
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.platform.window import Window, WindowClosed
from racesim.ui.screens.exits import Exit
from racesim.ui.screens.menu.options import options_button
from racesim.ui.screens.menu.rows import Button, Page, Row, leads_to, second_thoughts
from racesim.ui.screens.photo_finish import show_photo_finish
from racesim.ui.screens.race import RaceScreen
from racesim.ui.screens.replay import play_back
from racesim.ui.screens.screen import Result


def run_race(
    window: Window,
    live: LiveBroadcast,
    exits: Collection[Exit],
    visits: Mapping[Exit, Callable[[RaceScreen], Result | None]] = {},
    players: Sequence[int] = (),
) -> Exit | Result:
    """Until someone takes one of the `exits`.

    The race waits while any that are `visits` are made, and goes on unless one has a result.
    """
    with Recorder(live.race) as recorder:
        screen = RaceScreen(window, live, recorder, exits, players)
        while True:
            window.set_title(live.title)
            if (way := _next_way(screen)) is Exit.RESUME:
                continue
            if way is Exit.QUIT:
                raise WindowClosed
            if way is Exit.REPLAY:
                play_back(screen, recorder)
            elif way is Exit.PHOTO_FINISH:
                show_photo_finish(window, recorder)
            elif way not in visits:
                return way
            elif result := visits[way](screen):
                return result
            screen.hold_for_person()


def _next_way(screen: RaceScreen) -> Exit:
    way = screen.run()
    page = _confirmed(screen, way) if way else _pause_page(screen)
    if isinstance(page, Exit):
        return page
    return screen.ask(page) or Exit.RESUME


def _confirmed(screen: RaceScreen, way: Exit) -> Exit | Page[Exit]:
    label, _, _, loss = way.value
    if loss and screen.is_at_stake:
        return second_thoughts(f"Yes, {label.lower()}", loss, leads_to(way), Exit.RESUME)
    return way


def _pause_page(screen: RaceScreen) -> Page[Exit]:
    def keep() -> Exit:
        screen.keep_replay()
        return Exit.RESUME

    def save_ghost() -> Exit:
        screen.save_ghost()
        return Exit.RESUME

    def button(way: Exit) -> Button:
        return Button(way.value.label, way.value.hint, leads_to(_confirmed(screen, way)))

    is_over = screen.broadcast.feed.finished
    elsewhere = (
        Exit.LEAVE_SEASON if is_over else Exit.GO_ON,
        Exit.REPLAY,
        Exit.MENU,
        Exit.QUIT,
        Exit.GHOSTS,
    )
    rows: list[Row] = [
        Button("Results" if is_over else "Resume", "", leads_to(Exit.RESUME)),
        *(button(way) for way in Exit if screen.offers(way) and way not in elsewhere),
        *(_retiring(screen, car) for car in screen.racing_people),
        button(Exit.REPLAY),
        Button("Keep the replay", "It will be under Replays in the main menu", keep),
    ]
    if screen.is_trial:
        rows.append(Button("Save your ghost", "A file to send to a friend", save_ghost))
    rows.append(options_button(screen.window))
    if screen.offers(Exit.MENU):
        rows.append(button(Exit.MENU))
    rows.append(button(Exit.QUIT))
    return Page("Race over" if is_over else "Paused", lambda: rows)


def _retiring(screen: RaceScreen, car: int) -> Button:
    def retire() -> Exit:
        screen.retire(car)
        return Exit.RESUME

    has_partner = len(screen.broadcast.feed.people) > 1
    label = f"Retire {screen.broadcast.views[car].name}" if has_partner else "Retire"
    question = second_thoughts("Yes, retire", "The others race on", retire, Exit.RESUME)
    return Button(label, "Give up this race", leads_to(question))
