"""The SCR protocol over real sockets on loopback, with the habits of the public clients."""

import json
import math
import re
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

import racesim
from racesim.cli import main
from racesim.drivers.field import make_field
from racesim.drivers.outside.scr import wire
from racesim.drivers.outside.scr.driver import FIRST_STATE, Scr
from racesim.drivers.outside.scr.port import Link
from tests.support.bots import write_program
from tests.support.commands import as_json
from tests.support.rigs import parked, set_down

HELLO = b"SCR(init " + b" ".join(b"%d" % degrees for degrees in range(-90, 91, 10)) + b")"
ORDER = (
    "angle curLapTime damage distFromStart distRaced fuel gear lastLapTime opponents racePos rpm "
    "speedX speedY speedZ track trackPos wheelSpinVel z focus"
)


def bound_socket(port=0):
    link = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    link.bind(("127.0.0.1", port))
    link.settimeout(2)
    return link


def free_port():
    with bound_socket() as link:
        return link.getsockname()[1]


def read_as_snakeoil_does(message):
    groups = (group.split(" ") for group in message.decode()[:-1].strip("()").split(")("))
    return {name: [float(value) for value in values] for name, *values in groups}


class Session:
    """A race and its client on one thread: each action is sent before the step that reads it."""

    def __init__(self, stack, track, rivals=(), car="gt", **link):
        self._stack, self.address = stack, ("127.0.0.1", free_port())
        driver = Scr(Link(port=self.address[1], **{"timeout": 0.3} | link))
        self.race = stack.enter_context(racesim.Race(track, [driver, *rivals], laps=1, car=car))
        self.client = self.new_socket()

    def new_socket(self):
        return self._stack.enter_context(bound_socket())

    def send(self, message):
        self.client.sendto(message, self.address)

    def receive(self):
        return self.client.recv(1000)

    def join(self, hello=HELLO):
        self.send(hello)
        while self.race.time < FIRST_STATE:
            self.race.step()
        assert self.receive() == b"***identified***\0"
        return self

    def act(self, action=b"(accel 0)", steps=1):
        """The last state that was sent."""
        for _ in range(steps):
            self.send(action)
            self.race.step()
            self.message = self.receive()
        return read_as_snakeoil_does(self.message) if self.message.startswith(b"(") else None

    def place(self, car, *placement):
        set_down(self.race, car, *placement)


@pytest.fixture
def session(oval):
    with ExitStack() as stack:
        yield lambda **options: Session(stack, oval, **options)


def test_a_state_is_what_the_strictest_clients_can_read(session):
    scr = session(rivals=[parked() for _ in range(39)]).join()
    state = scr.act(b"(accel 1)(steer 0.01)", steps=170)
    assert " ".join(state) == ORDER
    lengths = {name: len(values) for name, values in state.items() if len(values) > 1}
    assert lengths == {"opponents": 36, "track": 19, "wheelSpinVel": 4, "focus": 5}
    assert re.fullmatch(rb"(\(\w+( -?[\d.]+(e-?\d+)?)+\))+\0", scr.message)
    assert all(group in scr.message for group in (b"(gear 1)", b"(racePos 1)", b"(damage 0)"))


def test_the_longest_state_fits_a_buffer_of_1000_bytes(session):
    state = session().join().act()
    distances = ("opponents", "track", "focus")
    worst = {
        name: [123.456 if name in distances else -1.23456e-05] * len(values)
        for name, values in state.items()
    }
    assert len(wire.write_state(worst)) <= 1000


def test_units_and_signs_are_those_of_torcs(session):
    scr = session(rivals=[parked()]).join()
    assert scr.act()["curLapTime"] == [-1]
    scr.act(steps=50)
    scr.place(0, 100, 4, 10, 0.1)  # left of the middle, with its nose to the right
    scr.place(1, 100, -4)
    view = scr.race.views[0]
    state = scr.act()
    assert state["angle"] + state["trackPos"] + state["speedX"] == pytest.approx([0.1, 0.5, 36])
    assert state["distFromStart"] + state["distRaced"] == pytest.approx([100, 106])
    assert state["track"][::18] == pytest.approx([4 / math.cos(0.1), 12 / math.cos(0.1)], abs=0.01)
    assert state["opponents"].index(8) == 26
    assert state["wheelSpinVel"] == pytest.approx([10 / 0.32] * 4, rel=0.05)
    assert state["rpm"][0] == pytest.approx(9584 * view.rpm / 8800, rel=1e-3)
    scr.place(0, 100, 10)
    assert scr.act()["track"] == [-1] * 19


@pytest.mark.parametrize("car", ["gt", "touring", "formula"])
def test_every_red_line_reads_as_that_of_the_competitions_car(session, car):
    scr = session(car=car).join()
    assert max(scr.act(b"(accel 1)(gear 1)")["rpm"][0] for _ in range(300)) == 9584


@pytest.mark.parametrize(("clutch", "torque"), [(0.5, 1), (0.66, 1), (0.9, 0.3), (7, 0)])
def test_the_clutch_slips_only_in_the_last_third_of_its_travel(session, clutch, torque):
    scr = session().join()
    scr.act(b"(accel 1)(clutch %f)" % clutch, steps=60)
    assert scr.race.views[0].throttle == pytest.approx(torque)


@pytest.mark.parametrize(
    ("hello", "first_ray"),
    [
        (HELLO + b"\0", 5),
        (b"championship2011(init -30" + b" 0" * 18 + b")", 10),
        (b"SCR(init -30 -.5 .5" + b" 1.0E-4" * 16 + b")", 10),
        (b"SCR(init -30 0 30)", 5),
        (b"SCR", 5),
    ],
)
def test_handshakes(session, hello, first_ray):
    assert session().join(hello).act()["track"][0] == pytest.approx(first_ray, abs=0.01)


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        (b"(accel 1)(brake 0)(gear 2)(steer -1)(clutch 0)(focus 0)(meta 0)\0", (-21, 1, 0, 2)),
        (b"(accel 1.0E-4) (brake 0.5) (gear 1) (steer 0.5) (focus 360)", (10.5, 1e-4, 0.5, 1)),
        (b"(steer 7.5)(gear 9)(accel 3)", (21, 1, 0, 6)),
        (b"(accel 0.500)(gear 1.000)(focus -90 -45 0 45 90)(meta 0.000)", (0, 0.5, 0, 1)),
        (b"(accel nan)(steer inf)(gear -1)", (0, 0, 0, -1)),
        (b"noise(turbo 1)(accel 0.2 0.9)(accel 1)(Steer 1)(steering 1)", (0, 0.2, 0, 1)),
        (b"(accel 1)(clutch 1)", (0, 0, 0, 1)),
        (b"(brake 1)", (0, 0, 1, 1)),
    ],
    ids=["c++", "java", "pyScrcClient", "snakeoil", "not-numbers", "surplus", "clutch", "defaults"],
)
def test_actions(session, action, expected):
    scr = session().join()
    scr.act(b"(accel 0.7)(steer 0.3)(gear 3)", steps=51)
    scr.act(action, steps=25)
    view = scr.race.views[0]
    degrees = math.degrees(view.steer * view.car.steer_lock)
    assert (degrees, view.throttle, view.brake, view.gear) == pytest.approx(expected)


def test_focus_reads_once_a_second_and_only_on_request(session):
    scr = session().join()
    scr.act(b"(focus 360)", steps=2)
    assert {scr.act(b"(focus 360)")["focus"][0] for _ in range(60)} == {-1}
    middles = [scr.act(b"(focus -90)")["focus"][2] for _ in range(100)]
    assert [each for each in middles if each != -1] == pytest.approx([5, 5])


def test_queued_handshakes_are_answered_once(session):
    scr = session()
    for _ in range(3):
        scr.send(HELLO)
    assert scr.join().act()["gear"] == [0]


@pytest.mark.parametrize("meta", [b"(meta 1)", b"(accel 1.000)(meta 1.000)"])
def test_meta_restarts_the_race(session, meta):
    scr = session().join()
    scr.act(b"(accel 1)", steps=100)
    scr.act(meta)
    assert (scr.receive(), scr.race.time) == (b"***restart***\0", -3)
    assert scr.join().act()["distRaced"] == [0]


def test_gym_torcs_resets_from_a_new_port_without_reading(session):
    scr = session().join()
    scr.send(b"(meta 1)")
    scr.send(b"(meta 1)")
    scr.race.step()
    scr.client = scr.new_socket()
    assert scr.join().act(b"(accel 1)", steps=100)["distRaced"][0] > 1


def test_a_state_comes_before_the_shutdown(session):
    scr = session()
    scr.send(HELLO)
    scr.race.step()
    scr.race.close()
    assert [scr.receive()[:8] for _ in range(3)] == [b"***ident", b"(angle 0", b"***shutd"]


def test_junk_and_other_senders_are_ignored(session):
    scr = session()
    scr.send(b"(accel 1)")
    scr.join()
    stranger = scr.new_socket()
    for message in (HELLO, b"(meta 1)"):
        stranger.sendto(message, scr.address)
    for junk in (b"", b"\xff\xfe(", b"(" * 5000):
        scr.send(junk)
    scr.act(b"(brake 1)")
    assert (scr.race.time, scr.race.views[0].brake) == (pytest.approx(FIRST_STATE + 0.02), 1)


def test_a_dead_client_retires_only_its_car(session):
    scr = session(rivals=["ace"]).join()
    scr.client.close()
    ace, dead = scr.race.run().cars
    assert (ace.status, dead.status) == ("finished", "driver_error")
    assert "silent" in dead.error


def test_in_real_time_a_late_answer_leaves_the_controls_as_they_were(session):
    scr = session(real_time=True, timeout=5).join()
    scr.act(b"(accel 0.5)", steps=55)
    for _ in range(5):
        scr.race.step()
    assert (scr.race.views[0].throttle, scr.race.views[0].status) == (0.5, "running")


def test_ports_count_up_and_a_taken_one_is_named():
    with bound_socket() as taken:
        port = taken.getsockname()[1]
        with pytest.raises(racesim.InputError, match=f"127.0.0.1:{port}"):
            make_field(["scr", "torcs", "scr"], Link(port=port - 1))


@pytest.mark.parametrize(
    ("track", "car", "expected"),
    [("oval", None, "trb1"), ("oval", "gt", "gt"), ("sportshall", None, "tenth")],
)
def test_a_client_gets_the_competitions_car_where_that_fits(track, car, expected):
    with racesim.Race(track, ["torcs", Scr(Link(port=free_port()))], car=car) as race:
        assert [view.car.name for view in race.views] == [expected] * 2


def test_the_example_client_laps_from_its_own_process(capsys):
    port = str(free_port())
    example = Path(__file__).parents[2] / "examples" / "scr_client.py"
    with subprocess.Popen([sys.executable, str(example), port]) as client:
        flags = "--headless --json --seed 7 --length 1000 --laps 1 --drivers scr --scr-port"
        assert main([*flags.split(), port]) == 0
    printed = capsys.readouterr()
    (car,) = json.loads(printed.out)["cars"]
    assert (client.returncode, car["status"], car["off_track_s"]) == (0, "finished", 0)
    assert f"Waiting for an SCR client on UDP 127.0.0.1:{port}" in printed.err


TOURNAMENT = "tournament --seed 7 --length 1000 --laps 1 --races 2 --drivers scr torcs --scr-port"


@pytest.mark.parametrize("habit", ["pass", "os._exit(1)"])
def test_one_client_drives_a_whole_tournament_whatever_its_rival_does(capsys, tmp_path, habit):
    port, bot = str(free_port()), write_program(tmp_path, habit, "import os")
    example = Path(__file__).parents[2] / "examples" / "scr_client.py"
    with subprocess.Popen([sys.executable, str(example), port]) as client:
        try:
            printed = as_json(capsys, *TOURNAMENT.replace("torcs", bot).split(), port)
            assert client.wait(10) == 0
        finally:
            client.kill()
    assert [row["finishes"] for row in printed["standings"] if row["driver"] == "scr"] == [2]
    assert {race["options"]["car"] for race in printed["races"]} == {"trb1"}


def test_a_tournament_goes_on_without_a_client_that_never_comes(capsys):
    flags = [
        *TOURNAMENT.replace("--races 2", "--races 1").split(),
        free_port(),
        "--scr-timeout",
        0.1,
    ]
    first, last = as_json(capsys, *flags)["standings"]
    assert (first["finishes"], "no client came" in last["error"]) == (1, True)
