"""The page that plays a race in a browser."""

import html

import numpy as np
import pytest

import racesim
from racesim.cli import main
from racesim.race.replay.playback import open_replay
from tests.support.pages import needs_browser, opened
from tests.support.rigs import Scripted, cruise


@pytest.fixture(scope="module")
def page_file(tmp_path_factory):
    """Ten cars for three laps, with stops, and a bot that logs."""
    folder = tmp_path_factory.mktemp("page")
    bot = Scripted(lambda view: bot.log("<i>speed", view.speed) or cruise(view, 9))
    drivers = [*["sensor", "ars", "torcs"] * 2, "neural", "ace", "ace", bot]
    names = [*"abcdefghi", "<img src=x>"]
    race = racesim.Race(racesim.generate_track(7), drivers, names=names, fuel=4, obstacles=1)
    race.run(record=folder / "race.replay")
    assert main(["replay", str(folder / "race.replay"), "--export", str(folder / "race.html")]) == 0
    return folder / "race.html"


def test_it_is_small_and_replaces_only_its_own_kind(page_file):
    assert page_file.stat().st_size < 1_500_000
    export = ["replay", str(page_file.with_suffix(".replay")), "--export"]
    (mine := page_file.with_name("mine.html")).write_text("mine", "utf-8")
    assert (main([*export, str(page_file)]), main([*export, str(mine)])) == (0, 2)


@needs_browser
def test_its_cars_are_where_the_replay_has_them(page_file):
    with opened(page_file) as page, open_replay(page_file.with_suffix(".replay")) as playback:
        page.wait_for_function("window.player")
        for step in (0, 777, 5001, playback.last_step):
            playback.seek(step)
            poses = page.evaluate("(time) => (player.seek(time), player.poses())", playback.time)
            shown = np.array([(pose["x"], pose["y"]) for pose in poses])
            assert shown == pytest.approx(
                np.array([(view.x, view.y) for view in playback.views]), abs=0.02
            )
        page.wait_for_function("document.getElementById('play').textContent === 'Play'")
        results = playback.results()
        assert page.locator("#board b").all_text_contents() == [car.name for car in results.cars]
        assert results.outcome(results.cars[1]) in page.inner_text("#board")
        assert "1 stop" in page.inner_text("#board")


@needs_browser
def test_it_works_by_touch_in_a_frame_on_a_phone(page_file):
    outer, source = page_file.with_name("notebook.html"), html.escape(page_file.read_text("utf-8"))
    outer.write_text(
        f'<iframe sandbox="allow-scripts" width=370 height=640 srcdoc="{source}"></iframe>', "utf-8"
    )
    with opened(outer, width=390) as page:
        frame = page.frames[1]
        frame.wait_for_function("window.player?.time > 0.2")
        frame.tap("#play")
        frame.tap("#speed")
        frame.tap("#time")
        halfway = frame.evaluate("[player.time / player.lastTime, player.speed, player.isPlaying]")
        assert halfway == [pytest.approx(0.5, abs=0.02), 2, False]
        frame.tap("#board button:last-child")
        frame.wait_for_function(
            "document.getElementById('details').textContent.includes('<i>speed: ')"
        )
        assert frame.inner_text("#details").startswith("<img src=x>")
        assert frame.locator("img").count() == 0
        frame.tap("#camera")
        x, y = frame.evaluate("(player.advance(0), player.painter.toPixels(player.poses()[0]))")
        frame.tap("#track", position={"x": x, "y": y})
        assert frame.evaluate("[player.followed, player.isWhole]") == [0, False]
        assert frame.evaluate("document.documentElement.scrollWidth") <= 370
