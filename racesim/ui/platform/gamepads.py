"""Gamepads, which may come and go at any time. SDL gives them all the layout of an Xbox pad."""

from collections import defaultdict
from contextlib import suppress
from itertools import count

import pygame
from pygame._sdl2 import controller

from racesim.drivers.person import Keys

FULL_TRAVEL = 32_767
DEAD_ZONE = 0.12  # share of the travel
STEERING_CURVE = 1.5  # a power, for finer control near the middle
HANDBRAKE_BUTTON, HANDBRAKE = pygame.CONTROLLER_BUTTON_LEFTSHOULDER, -1  # it is kept as an axis
PRESSES = {pygame.CONTROLLERBUTTONDOWN: 1.0, pygame.CONTROLLERBUTTONUP: 0.0}

# The keys that buttons stand for.
BUTTONS = {
    pygame.CONTROLLER_BUTTON_A: pygame.K_RETURN,
    pygame.CONTROLLER_BUTTON_B: pygame.K_BACKSPACE,
    pygame.CONTROLLER_BUTTON_X: pygame.K_j,
    pygame.CONTROLLER_BUTTON_Y: pygame.K_c,
    pygame.CONTROLLER_BUTTON_START: pygame.K_ESCAPE,
    pygame.CONTROLLER_BUTTON_BACK: pygame.K_SPACE,
    pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: pygame.K_TAB,
    pygame.CONTROLLER_BUTTON_DPAD_UP: pygame.K_UP,
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: pygame.K_DOWN,
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: pygame.K_LEFT,
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: pygame.K_RIGHT,
}


class Gamepads:
    """Each has the lowest number, from 1, that was free when it was plugged in."""

    def __init__(self) -> None:
        self._pads: list[controller.Controller] = []
        self._numbers: dict[int, int] = {}  # by SDL's id
        self._axes: defaultdict[int, defaultdict[int, float]] = defaultdict(
            lambda: defaultdict(float)
        )
        with suppress(pygame.error):
            controller.init()  # those that are plugged in already are announced as new ones

    def handle(self, event: pygame.Event) -> pygame.Event:
        """Returns the event; but for a button, that of its key, with the `gamepad`'s number."""
        if event.type == pygame.CONTROLLERDEVICEADDED:
            with suppress(pygame.error):  # it may have gone again
                pad = controller.Controller(event.device_index)
                self._pads.append(pad)
                self._number_of(pad.as_joystick().get_instance_id())
        elif event.type == pygame.CONTROLLERDEVICEREMOVED:
            self._pads = [pad for pad in self._pads if pad.attached()]
            self._axes.pop(self._numbers.pop(event.instance_id, 0), None)
        elif event.type == pygame.CONTROLLERAXISMOTION:
            self._axes[self._number_of(event.instance_id)][event.axis] = event.value / FULL_TRAVEL
        elif event.type in PRESSES and event.button == HANDBRAKE_BUTTON:
            self._axes[self._number_of(event.instance_id)][HANDBRAKE] = PRESSES[event.type]
        elif event.type == pygame.CONTROLLERBUTTONDOWN and event.button in BUTTONS:
            key, number = BUTTONS[event.button], self._number_of(event.instance_id)
            return pygame.Event(pygame.KEYDOWN, key=key, scancode=0, unicode="", gamepad=number)
        return event

    def close(self) -> None:
        """SDL announces gamepads once. Started afresh, it tells the next window of them too."""
        self._pads.clear()
        controller.quit()
        pygame.joystick.quit()

    @property
    def numbers(self) -> list[int]:
        return list(self._numbers.values())

    def keys(self, number: int) -> Keys:
        axes = self._axes[number]
        stick = axes[pygame.CONTROLLER_AXIS_LEFTX]
        return Keys(
            up=_travel(axes[pygame.CONTROLLER_AXIS_TRIGGERRIGHT]),
            down=_travel(axes[pygame.CONTROLLER_AXIS_TRIGGERLEFT]),
            left=_travel(-stick) ** STEERING_CURVE,
            right=_travel(stick) ** STEERING_CURVE,
            handbrake=axes[HANDBRAKE],
        )

    def _number_of(self, instance: int) -> int:
        free = next(number for number in count(1) if number not in self.numbers)
        return self._numbers.setdefault(instance, free)


def _travel(share: float) -> float:
    return max(0.0, min(1.0, (share - DEAD_ZONE) / (1 - DEAD_ZONE)))
