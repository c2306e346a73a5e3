"""The editor in its window, with a script in place of the person."""

import numpy as np
import pygame
from PIL import Image
from pygame import K_ESCAPE, K_F2, K_RETURN

import racesim
from racesim.editor.files import drafts
from racesim.game.championship.calendar import make_calendar
from racesim.game.championship.saves import SavedSeason, saved_seasons
from racesim.game.championship.season import new_season
from racesim.ui.screens.editor.screen import EditorScreen
from racesim.ui.screens.menu.screen import MenuScreen
from racesim.ui.screens.race import RaceScreen
from tests.support.keys import drag, pick, press, until


def pixel_of(editor, place):
    pixel = editor.board.shot(editor.window.surface.size).to_screen(place)
    return round(pixel.real), round(pixel.imag)


def draw_a_triangle(editor):
    box, shares = editor.clear.inflate(-80, -80), np.linspace(0, 3, 60)
    corners = np.transpose([box.bottomleft, box.bottomright, box.midtop, box.bottomleft])
    drag(*zip(*(np.interp(shares, range(4), each) for each in corners), strict=True))


def test_a_circuit_is_drawn_changed_raced_and_saved(play):
    def script():
        yield
        editor = yield from until(EditorScreen, pygame.K_d)
        draw_a_triangle(editor)
        yield
        drawn = editor.bench.layout
        assert drawn.track.corners == 3

        drag(pixel_of(editor, drawn.design.line.loop[drawn.track.curvature.argmax()]))
        yield from until(EditorScreen, pygame.K_w)
        assert editor.bench.layout.road.length < drawn.road.length
        yield from until(EditorScreen, pygame.K_z, pygame.K_z)

        before = editor.bench.design
        race = yield from until(RaceScreen, pygame.K_r)
        assert race.broadcast.feed.track.length == editor.bench.layout.track.length
        assert (yield from until(EditorScreen, K_F2)).bench.design == before

        yield from until(EditorScreen, pygame.K_d)
        draw_a_triangle(editor)
        yield from until(MenuScreen, pygame.K_s)
        for letter in "tri":
            press(ord(letter))
        yield from pick("Save")
        yield from until(EditorScreen)
        assert racesim.load_track("tri").corners == 3

    play(script, "edit")


def test_a_new_loop_is_saved_beside_the_last_and_undo_leads_back_to_that(play):
    def script():
        yield
        editor = yield from until(EditorScreen, pygame.K_v)
        press(pygame.K_s)
        yield from pick("Save")
        yield from until(EditorScreen)
        yield from until(EditorScreen, pygame.K_d)
        first = editor.bench.path
        content = first.read_bytes()
        draw_a_triangle(editor)
        yield from until(MenuScreen, pygame.K_s)
        yield from pick("Save")
        yield from until(EditorScreen)
        assert racesim.load_track(editor.bench.path).corners == 3
        assert first.read_bytes() == content
        yield from until(EditorScreen, pygame.K_z)
        assert (editor.bench.path, editor.bench.is_saved) == (first, True)

    play(script, "edit", "oval")


def test_a_drag_is_one_step_of_the_history(play):
    def script():
        editor = yield from until(EditorScreen)
        first = editor.bench.design
        x, y = pixel_of(editor, first.places[2])
        drag((x, y), (x + 10, y), (x + 20, y))
        yield
        assert pixel_of(editor, editor.bench.design.places[2]) == (x + 20, y)
        yield from until(EditorScreen, pygame.K_z)
        assert editor.bench.design == first

    play(script, "edit", "oval")


def test_leaving_asks_first_and_a_draft_is_offered_back(play):
    def leave():
        yield
        yield from until(EditorScreen, pygame.K_v)
        yield from until(MenuScreen, K_ESCAPE)
        yield from pick("Go on editing")
        yield from until(EditorScreen)
        yield from until(MenuScreen, K_ESCAPE)
        yield from pick("Keep it as a draft")

    def come_back():
        yield from until(MenuScreen)
        editor = yield from until(EditorScreen, K_RETURN)
        assert editor.bench.design == draft.design
        press(pygame.K_s)
        yield from pick("Save")
        yield from until(EditorScreen)

    play(leave, "edit", "oval")
    [(_, draft)] = drafts()
    play(come_back, "edit")
    assert not list(drafts())
    assert racesim.load_track("oval-1").curvature.sum() < 0


def test_a_race_leads_to_the_editor_and_back(play):
    def script():
        race = yield from until(RaceScreen)
        editor = yield from until(EditorScreen, K_F2)
        assert abs(editor.bench.layout.road.length - race.broadcast.feed.track.length) < 2
        yield from until((RaceScreen, MenuScreen), K_ESCAPE)

    play(script, "--seed", 7, "--length", 1000)


def test_a_dropped_picture_is_shown_and_other_files_are_named(play, tmp_path):
    Image.new("RGB", (300, 200), (200, 10, 200)).save(tmp_path / "map.png")
    (tmp_path / "notes.doc").write_text("no picture")

    def drop(name):
        pygame.event.post(pygame.Event(pygame.DROPFILE, file=str(tmp_path / name)))
        return until(EditorScreen)

    def script():
        assert "notes.doc" in (yield from drop("notes.doc")).note[0]
        editor = yield from drop("map.png")
        assert editor.window.surface.get_at(editor.clear.center)[:3] == (200, 10, 200)

    play(script, "edit")


def test_a_track_is_copied_renamed_under_its_season_and_deleted(play, home):
    def name_it(*labels, letters):
        yield from pick(*labels)
        yield from until(MenuScreen)
        for letter in letters:
            press(ord(letter))
        yield from pick("Save")
        return (yield from until(EditorScreen))

    def script():
        yield
        yield from until(MenuScreen, pygame.K_s)
        yield from name_it(letters="lake")
        SavedSeason(
            new_season(0, make_calendar(0, 1, ["lake"]), (), "easy", "gt", "kinematic", False)
        ).save()
        press(pygame.K_c)
        yield from name_it("Rename…", letters="s")
        press(pygame.K_c)
        yield from pick("Delete…", "Yes, delete it")
        assert "season 0" in (yield from until(EditorScreen)).note[0]
        press(pygame.K_c)
        yield from name_it("Save as…", letters="ide")
        assert {path.stem for path in (home / "tracks").iterdir()} == {"lakes", "lakeside"}
        press(pygame.K_c)
        yield from pick("Delete…", "Yes, delete it")
        yield from until(EditorScreen)
        yield from until(MenuScreen, K_ESCAPE)
        yield from pick("Throw it away")

    play(script, "edit")
    assert [path.stem for path in (home / "tracks").iterdir()] == ["lakes"]
    assert next(saved_seasons()).season.round.where.build().name == "lakes"
