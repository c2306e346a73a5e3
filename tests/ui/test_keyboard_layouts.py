"""Key presses as SDL reports them under X11 with other layouts, while text input is off."""

import pygame
import pytest


@pytest.mark.parametrize(
    ("key", "scancode", "typed", "command"),
    [
        (ord("о"), pygame.KSCAN_J, "о", pygame.K_j),  # noqa: RUF001
        (ord("ь"), pygame.KSCAN_M, "ь", pygame.K_m),
        (ord("ю"), pygame.KSCAN_PERIOD, "ю", pygame.K_PERIOD),
        (pygame.K_SEMICOLON, pygame.KSCAN_COMMA, ";", pygame.K_PERIOD),
        (pygame.K_6, pygame.KSCAN_6, "6", pygame.K_MINUS),
        (pygame.K_m, pygame.KSCAN_SEMICOLON, "m", pygame.K_m),
        (pygame.K_COMMA, pygame.KSCAN_M, ",", pygame.K_COMMA),
    ],
    ids=["ru J", "ru M", "ru period", "fr period", "fr minus", "fr M", "fr comma"],
)
def test_a_key_gives_its_command(window, key, scancode, typed, command):
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key, scancode=scancode, unicode=typed))
    assert [event.key for event in window.events() if event.type == pygame.KEYDOWN] == [command]
