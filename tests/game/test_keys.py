"""The keys and buttons of docs/playing.md, pressed in the window of `racesim.watch`."""

import pygame

import racesim
from tests.support.keys import scripted


def button(name):
    number = getattr(pygame, f"CONTROLLER_BUTTON_{name}")
    pygame.event.post(pygame.Event(pygame.CONTROLLERBUTTONDOWN, button=number, instance_id=0))


def test_keys_and_buttons_pause_change_the_pace_and_the_camera_and_skip_to_the_results():
    race, said = racesim.Race("apron", ["ace"], laps=1), []

    def script():
        screen = yield
        for key in ".,,. ppcccc":
            screen.handle(pygame.Event(pygame.KEYDOWN, key=ord(key), scancode=0, unicode=key))
            said.append(screen.state().partition(" · ")[0])
        for name in ("Y", "BACK"):
            button(name)
        yield
        said.extend([screen.state(), screen.paused])
        button("A")
        while not race.finished:
            yield

    with scripted(script):
        racesim.watch(race)
    paces, pauses, cameras, buttons = said[:4], said[4:7], said[7:11], said[11:]
    assert (paces, pauses) == (["2 × speed", "", "0.5 × speed", ""], ["Paused", "", "Paused"])
    assert cameras == ["Follow camera", "Chase camera", "Whole track", "Director"]
    assert buttons == ["Follow camera", False]
