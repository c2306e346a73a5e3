"""The page that plays a race in a browser."""

import html
from contextlib import contextmanager
from itertools import combinations, count
from urllib.parse import quote

import numpy as np
import pytest

import racesim
from racesim.cli import main
from racesim.race.replay.playback import open_replay
from racesim.race.replay.recorder import Recorder
from racesim.sim.weather import forecast
from tests.support.pages import is_dark, launch_firefox, out_of_reach, visited
from tests.support.rigs import Scripted, cruise

BOT = "<img src=x> 5% é+&t=1"
FAILS_AT = 3  # s
SCREENS = pytest.mark.parametrize("screen", [(1280, 720), (360, 640)], ids=["desktop", "phone"])


def failing_bot():
    def drive(view):
        bot.log("<i>count", 1234567)
        bot.log("third", 1 / 3)
        if view.time >= FAILS_AT:
            raise ValueError("<b>no way on")
        return cruise(view, 9)

    bot = Scripted(drive)
    return bot


def export(replay):
    assert main(["replay", str(replay), "--export", str(replay.with_suffix(".html"))]) == 0
    return replay.with_suffix(".html")


def page_until_failure(race, replay):
    """To a second after the last car's, when the others still run."""
    with race, Recorder(race) as recorder, replay.open("wb") as file:
        while race.time < FAILS_AT + 1 and not race.finished:
            race.step()
        recorder.write(file)
    return export(replay)


@pytest.fixture(scope="module")
def page_file(tmp_path_factory):
    """Rain comes, and two cars stop for tires. The car on pole does not win."""
    replay = tmp_path_factory.mktemp("page") / "race.replay"
    drivers, names = [failing_bot(), "ace", "ace"], [BOT, "car 2", "car 3"]
    seed = next(seed for seed in count() if forecast("changing", seed)[5])
    track = racesim.generate_track(7, length=1500)
    race = racesim.Race(track, drivers, names=names, laps=4, weather="changing", seed=seed)
    race.run(record=replay)
    return export(replay)


@pytest.fixture(scope="module")
def crowd_file(tmp_path_factory, oval):
    """Forty cars, of which the last two fail at the same moment."""
    drivers = [*["sensor"] * 38, failing_bot(), failing_bot()]
    names = [*(f"car {number}" for number in range(1, 39)), "twin", BOT]
    race = racesim.Race(oval, drivers, names=names, weather="rain")
    return page_until_failure(race, tmp_path_factory.mktemp("crowd") / "race.replay")


@pytest.fixture(scope="module")
def playback(page_file):
    with open_replay(page_file.with_suffix(".replay")) as playback:
        yield playback


@contextmanager
def playing(tab, path, anchor="", screen=(640, 480)):
    with visited(tab, path.as_uri() + anchor, *screen) as page:
        page.wait_for_function("window.player")
        yield page


def settle(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def go(page, time):
    page.evaluate("(time) => (player.isPlaying = false, player.seek(time))", time)
    settle(page)


def all_words(page):
    """With the title, and the tooltips."""
    tooltips = page.eval_on_selector_all("[title]", "(all) => all.map((each) => each.title)")
    return "\n".join([page.title(), page.inner_text("body"), *tooltips])


def is_in_sight(page, selector):
    """Whether its first line is on the screen, and under nothing."""
    script = """(node) => {
        const { left, top } = node.getBoundingClientRect();
        return node.contains(document.elementFromPoint(left + 4, top + 12));
    }"""
    return page.eval_on_selector(selector, script)


def tap_mark(page, kind, words):
    page.locator(f"#marks button:has(.{kind})").first.tap()
    if page.is_visible("#choices"):
        page.locator("#choices button", has_text=words).first.tap()
    page.keyboard.press("Space")
    settle(page)


def test_it_is_small_and_replaces_only_its_own_kind(page_file):
    assert page_file.stat().st_size < 300_000
    export = ["replay", str(page_file.with_suffix(".replay")), "--export"]
    (mine := page_file.with_name("mine.html")).write_text("mine", "utf-8")
    assert (main([*export, str(page_file)]), main([*export, str(mine)])) == (0, 2)


def test_it_shows_the_cars_tires_and_rain_that_the_replay_has(chromium, page_file, playback):
    with playing(chromium, page_file, "#&t=0") as page:
        grounds = []
        for step in (0, 775, 5000, playback.last_step):
            playback.seek(step)
            go(page, playback.time)
            shown = [(pose["x"], pose["y"]) for pose in page.evaluate("player.poses()")]
            assert np.array(shown) == pytest.approx(
                np.array([(view.x, view.y) for view in playback.views]), abs=0.02
            )
            views = sorted(playback.views, key=lambda view: view.position)
            assert page.locator("#board em").all_text_contents() == [each.tires for each in views]
            wetness = views[0].wetness
            assert page.text_content("#weather") == (
                f" · road {wetness:.0%} wet" if wetness else ""
            )
            page.evaluate("player.camera.drag(1e5, 0)")  # where there is only the ground
            settle(page)
            grounds.append(page.evaluate("player.painter.pen.getImageData(0, 0, 1, 1).data[1]"))
        assert {view.tires for view in views} == {"slick", "wet"}
        assert grounds[0] == grounds[1] > grounds[2]
        results = playback.results()
        assert page.locator("#board b").all_text_contents() == [car.name for car in results.cars]
        assert results.outcome(results.cars[1]) in page.inner_text("#board")
        assert "1 stop" in page.inner_text("#board")


def test_the_address_holds_the_car_and_the_moment(chromium, page_file):
    with playing(chromium, page_file, f"#{quote(BOT)}") as page:
        assert (page.inner_text("#name"), page.inner_text("#play")) == (BOT, "Pause")
        assert "third: ≈0.333333" in page.inner_text("#log")
        page.evaluate("location.hash = 'car 3&t=33.5'")
        page.wait_for_function("player.time === 33.5")
        page.keyboard.press("ArrowRight")
        page.wait_for_function("location.hash === '#car%203&t=38.5'")
        page.reload()
        page.wait_for_function("window.player")
        shown = [page.inner_text(each) for each in ("#name", "#clock", "#play")]
        assert shown == ["car 3", "0:38", "Play"]
        page.evaluate("location.hash = 'cut%C3%A&t=99999'")
        page.wait_for_function("player.isOver && player.followed === 2")


@SCREENS
def test_a_cars_log_and_error_are_in_sight_among_forty(chromium, crowd_file, screen):
    with playing(chromium, crowd_file, "#&t=1", screen) as page:
        assert page.inner_text("#name") == "twin"
        assert page.inner_text("#log") == f"<i>count: 1234567\nthird: {1 / 3}"
        assert is_in_sight(page, "#log")
        go(page, FAILS_AT + 0.5)
        assert page.inner_text("#notice").count("retires") == 2
        page.locator("#board button", has_text=BOT).tap()
        settle(page)
        assert (page.inner_text("#number"), page.inner_text("#name")) == ("40", BOT)
        assert "ValueError: <b>no way on" in page.inner_text("#error")
        assert page.inner_text("#events") == "0:03 retires (driver error)"
        assert all(is_in_sight(page, each) for each in ("#error", "#events"))


@SCREENS
def test_marks_lead_to_events_and_give_no_result_away(chromium, page_file, playback, screen):
    results = playback.results()
    endings = [results.outcome(results.cars[0]), "driver error", "retires", "no way on", "finishes"]
    with playing(chromium, page_file, "#&t=0", screen) as page:
        assert page.inner_text("#name") == BOT != results.cars[0].name
        words = all_words(page)
        assert [each for each in endings if each in words] == []
        for kind, words in (("pit_stop", "a pit stop of"), ("finish", "The finish")):
            step, event = next(each for each in playback.all_events if each[1].kind == kind)
            tap_mark(page, "flag" if kind == "finish" else kind, words)
            assert words in page.inner_text("#notice")
            assert page.evaluate("player.time") == pytest.approx(playback.time_at(step), abs=2)
            if kind == "pit_stop":
                assert page.inner_text("#name") == playback.views[event.car].name
        assert "The finish" in all_words(page)
        assert "It starts to rain" in all_words(page)


def test_every_car_has_a_number_that_no_other_covers(chromium, crowd_file):
    with playing(chromium, crowd_file, "#&t=0", (360, 640)) as page:
        page.tap("#camera")
        for time in (0, FAILS_AT):
            go(page, time)
            tags = page.evaluate("player.tags.shown.map((t) => [t.body.car.number, t.x, t.y])")
            assert sorted(number for number, _, _ in tags) == list(range(1, 41))
            for (_, x, y), (_, other_x, other_y) in combinations(tags, 2):
                assert abs(x - other_x) >= 20 or abs(y - other_y) >= 16
        number, x, y = max(tags, key=lambda tag: tag[2])
        page.tap("#track", position={"x": x, "y": y})
        settle(page)
        assert (page.inner_text("#number"), page.inner_text("#camera")) == (
            str(number),
            "Whole track",
        )


def test_speed_stops_at_its_ends_and_zoom_holds_its_point(chromium, page_file):
    under_pointer = """() => {
        const { x, y, scale } = player.camera.view(player.poses()[player.followed]);
        const { clientWidth, clientHeight } = player.painter.canvas;
        return [x + (90 - clientWidth / 2) / scale, y - (70 - clientHeight / 2) / scale, scale];
    }"""
    with playing(chromium, page_file, "#&t=9") as page:
        for key, speed in (("ArrowDown", "0.25×"), ("ArrowUp", "16×")):
            for _ in range(8):
                page.keyboard.press(key)
            settle(page)
            assert page.inner_text("#speed") == speed
        page.mouse.move(90, 70)
        for _camera in ("on the car", "on the whole track"):
            for pixels, growths in ((-4, (1.001, 1.02)), (-120, (1.1, 1.5))):  # trackpad, wheel
                *point, scale = page.evaluate(under_pointer)
                page.mouse.wheel(0, pixels)
                settle(page)
                *after, new_scale = page.evaluate(under_pointer)
                assert after == pytest.approx(point, abs=1 / scale / 10)
                assert growths[0] < new_scale / scale < growths[1]
            page.keyboard.press("c")  # back onto the car
            page.keyboard.press("c")


@pytest.mark.parametrize(("width", "scheme"), [(360, "light"), (390, "dark")])
def test_on_a_phone_no_control_moves_and_all_is_in_reach(chromium, page_file, width, scheme):
    boxes = """[...document.querySelectorAll("button, input, canvas")]
        .map((each) => JSON.stringify(each.getBoundingClientRect()))"""
    with playing(chromium, page_file, "#&t=0", (width, 640)) as page:
        page.emulate_media(color_scheme=scheme)
        before = page.evaluate(boxes)
        controls = ["#slower", "#slower", "#camera", "#faster", "#camera", "#faster"]
        for share, control in zip(np.linspace(0, 1, len(controls)).tolist(), controls, strict=True):
            page.evaluate("(id) => document.querySelector(id).click()", control)
            page.evaluate(
                "(x) => (player.seek(x * player.lastTime), player.isPlaying = true)", share
            )
            settle(page)
            assert page.evaluate(boxes) == before
            assert out_of_reach(page) == []
            page.evaluate("player.isPlaying = false")
        assert is_dark(page) == (scheme == "dark")


@pytest.mark.parametrize("pace_cars", [0, 2])
def test_it_plays_a_qualifying_run_in_a_notebook(chromium, tmp_path, oval, pace_cars):
    """Alone, or with no countdown and to an end at which the others still run."""
    starts = [{"progress": 50.0 * each, "speed": 9.0} for each in range(pace_cars, -1, -1)]
    drivers = [*["sensor"] * pace_cars, failing_bot()]
    names = [*"ab"[:pace_cars], BOT]
    race = racesim.Race(oval, drivers, names=names, starts=starts if pace_cars else None)
    source = html.escape(page_until_failure(race, tmp_path / "run.replay").read_text("utf-8"))
    frame = f'<iframe sandbox="allow-scripts" width=340 height=500 srcdoc="{source}"></iframe>'
    (tmp_path / "notebook.html").write_text(frame, "utf-8")
    with visited(chromium, (tmp_path / "notebook.html").as_uri(), 390) as page:
        frame = page.frames[1]
        frame.wait_for_function("window.player?.time > 0.1")
        frame.tap("#play")
        frame.tap("#time")
        halfway = frame.evaluate("player.place / player.lastStep")
        assert halfway == pytest.approx(0.5, abs=0.02)
        assert (frame.inner_text("#name"), frame.inner_text("#error")) == (BOT, "")
        go(frame, FAILS_AT + 1)
        assert "no way on" in frame.inner_text("#error")
        assert frame.inner_text("#board").count("driver error") == 1
        assert frame.locator("img").count() == 0


# Mozilla's launcher leaves files for the collector to close.
@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_firefox_plays_it(page_file, playback, tmp_path):
    wait = pytest.importorskip("marionette_driver.wait")
    with launch_firefox(tmp_path) as firefox:

        def await_text(name, text):
            node = firefox.find_element("id", name)
            wait.Wait(firefox, timeout=30).until(lambda _: node.text == text)

        firefox.set_window_rect(width=640, height=600)
        firefox.navigate(f"{page_file.as_uri()}#{quote(BOT)}&t=9.9")
        await_text("name", BOT)
        play = firefox.find_element("id", "play")
        play.click()
        await_text("clock", "0:10")
        play.send_keys(" ")  # once, though the button has the focus
        await_text("play", "Play")
        script = """player.seek(30); player.paint();
            const { width, height } = player.painter.canvas;
            const { data } = player.painter.pen.getImageData(0, 0, width, height);
            return [player.poses().map(({ x }) => x), new Set(new Uint32Array(data.buffer)).size]"""
        places, colors = firefox.execute_script(script, sandbox=None)
        playback.go_to(30)
        assert places == pytest.approx([view.x for view in playback.views], abs=0.02)
        assert colors > 100
