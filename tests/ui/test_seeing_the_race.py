"""What the pictures show of the other cars: to one who drives, and to one who watches."""

import numpy as np
import pygame
import pytest

import racesim
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.draw.canvas import Canvas
from tests.support.rigs import Scripted, cruise

SPEED = 20  # m/s


class Cruiser(Scripted):
    is_person = True


@pytest.fixture
def surface():
    pygame.font.init()
    return pygame.Surface((1280, 720), depth=32)


def chased(track, seconds, offset):
    """A person, and a rival so far behind, after a while at one speed."""
    drivers = [
        Cruiser(lambda view: cruise(view, SPEED, 0.0)),
        Scripted(lambda view: cruise(view, SPEED, offset)),
    ]
    starts = [
        {"progress": 10 + seconds * SPEED, "speed": SPEED},
        {"progress": 10, "speed": SPEED, "offset": offset},
    ]
    live = LiveBroadcast(racesim.Race(track, drivers, names=["me", "Viper"], starts=starts))
    for _ in range(110):
        live.race.step()
        live.observe()
    return live


def words_drawn(live, surface, monkeypatch):
    """Those between the panels at the sides, each with its place."""
    words, text = {}, Canvas.text

    def noting(canvas, line, *arguments, **keywords):
        if canvas.surface.size == surface.size and 220 < keywords.get("center", (0,))[0] < 1060:
            words[line] = keywords["center"]
        text(canvas, line, *arguments, **keywords)

    monkeypatch.setattr(Canvas, "text", noting)
    live.draw(surface)
    return words


@pytest.mark.parametrize(("offset", "side"), [(3, -1), (0, 0), (-3, 1)])
def test_an_attacker_out_of_sight_is_named_on_its_side(oval, surface, monkeypatch, offset, side):
    words = words_drawn(chased(oval, 1.0, offset), surface, monkeypatch)
    assert (round((words["Viper"][0] - 640) / 130), "1.0 s" in words) == (side, True)


def test_one_in_sight_has_a_tag_and_one_far_back_nothing(oval, surface, monkeypatch):
    tagged = []
    monkeypatch.setattr(
        "racesim.ui.broadcast.broadcast.draw_name_tags",
        lambda space, pane, shot, names, cars: tagged.extend(name for _, name, _ in names),
    )
    assert "Viper" not in words_drawn(chased(oval, 0.4, 3), surface, monkeypatch)
    assert tagged == ["Viper"]
    assert "Viper" not in words_drawn(chased(oval, 1.7, 3), surface, monkeypatch)


def test_under_attack_one_sees_twice_as_far_back_and_as_far_ahead(oval, surface):
    def meters_seen(seconds):
        (live := chased(oval, seconds, 0)).draw(surface)
        shot = live.viewpoints[0].shot
        y = shot.to_screen(live.figures[0].pose[0]).imag
        return y / shot.scale, (720 - y) / shot.scale

    (ahead, behind), (usually_ahead, usually_behind) = meters_seen(1.0), meters_seen(1.7)
    assert (ahead, behind > 2 * usually_behind) == (pytest.approx(usually_ahead, rel=0.01), True)


@pytest.mark.parametrize("style", ["circuit", "kart"])
def test_the_director_is_close_to_a_fight_and_shows_both_cars(style, surface):
    live, lengths = LiveBroadcast(racesim.Race(racesim.generate_track(3, style=style))), []
    live.race.step(1100)
    live.cut()
    for _ in range(20):
        live.race.step(15)
        live.observe()
        live.draw_world(surface, 1.0, 0.3)
        shot, star = live.viewpoints[0].shot, live.shown[live.followed]
        foe = sorted(live.shown, key=lambda view: abs(view.progress - star.progress))[1]
        if abs(foe.progress - star.progress) < 12:
            lengths.append(shot.scale * star.car.length)
            assert surface.get_rect().collidepoint(shot.pixel(foe.x, foe.y))
    assert np.median(lengths) > {"circuit": 60, "kart": 45}[style]
