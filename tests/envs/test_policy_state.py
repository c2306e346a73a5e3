"""A file with a state must act as its policy did, step after step, in its environment."""

import pickle
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import gymnasium
import numpy as np
import onnx
import onnxruntime
import pytest
from gymnasium import wrappers

import racesim
from racesim.drivers.policies.onnx_file import load_policy
from racesim.envs import PolicyDriver, tag_policy
from racesim.envs.evaluation import TaskTest
from tests.support.policies import write_damaged, write_graph

ID = "racesim/Race-v1"
STORED = Path(__file__).parents[1] / "stored/v7/stacked_with_state.onnx"
SIZE, HIDDEN = 25, 4
RNG = np.random.default_rng(0)
GATES, LOOPS = RNG.normal(0, 1, (4 * HIDDEN, SIZE)), RNG.normal(0, 1, (4 * HIDDEN, HIDDEN))
HEAD = RNG.normal(0, 0.1, (HIDDEN, 2))
AHEAD = np.array([0, 0.5])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.onnx"


def oval_env(**options):
    return gymnasium.make(ID, track="oval", **options)


def write_lstm(path, rows=1, has_time=False):
    """As torch writes one: the rows are the states' second axis, and a value comes before them."""
    state = [1, rows, HIDDEN]
    return write_graph(
        path,
        f"""steps = {"Identity(seen)" if has_time else "Unsqueeze(seen, zero)"}
        all, next_h, next_c = LSTM<hidden_size = {HIDDEN}>(steps, gates, loops, , , h, c)
        turned = Transpose<perm = [0, 2, 1, 3]>(all)
        joined = Reshape(turned, shape)
        last = Squeeze(joined, zero)
        value = ReduceMean<axes = [1]>(last)
        change = MatMul(last, head)
        action = Add(change, ahead)""",
        {"seen": [1, rows, SIZE] if has_time else [rows, SIZE], "h": state, "c": state},
        {"action": [rows, 2], "value": [rows, 1], "next_h": state, "next_c": state},
        zero=[0],
        shape=[1, -1 if rows == "n" else rows, HIDDEN],
        gates=[GATES],
        loops=[LOOPS],
        head=HEAD,
        ahead=AHEAD,
    )


class Lstm:
    """The same network, by its equations."""

    h = c = np.zeros(HIDDEN)

    def __call__(self, seen):
        *gates, candidate = np.split(seen @ GATES.T + self.h @ LOOPS.T, 4, axis=-1)
        given, shown, kept = 1 / (1 + np.exp(-np.array(gates)))
        self.c = kept * self.c + given * np.tanh(candidate)
        self.h = shown * np.tanh(self.c)
        return self.h @ HEAD + AHEAD


class LstmDriver(PolicyDriver):
    def new_race(self, view):
        self.policy = Lstm()


@pytest.fixture
def lstm(path):
    tag_policy(write_lstm(path), oval_env(action_repeat=3))
    return path


@pytest.fixture
def runs(monkeypatch):
    """The shape of the observations in each run of any network."""
    shapes, run = [], onnxruntime.InferenceSession.run

    def noting_run(session, outputs, given):
        shapes.append(given["seen"].shape)
        return run(session, outputs, given)

    monkeypatch.setattr(onnxruntime.InferenceSession, "run", noting_run)
    return shapes


def acted(path, steps):
    """`steps` has observations by step and car."""
    policy = load_policy(path).policy
    memory = policy.new_memory(steps.shape[1])
    return np.array([policy(each, memory) for each in steps])


def by_equations(steps):
    return list(map(Lstm(), steps))


@pytest.mark.parametrize("has_time", [False, True])
@pytest.mark.parametrize("rows", [1, HIDDEN, "n"])
def test_each_car_has_its_own_state_and_all_share_a_run(path, rows, has_time, runs):
    tag_policy(write_lstm(path, rows, has_time), oval_env())
    steps = np.random.default_rng(1).uniform(-1, 1, (6, 5, SIZE))
    np.testing.assert_allclose(acted(path, steps), by_equations(steps), atol=1e-5)
    assert [shape[-2] for shape in runs[-6:]] == [5] * 6


@pytest.mark.parametrize("rows", [1, HIDDEN])
def test_a_network_whose_rows_stay_fixed_keeps_the_cars_apart_too(lstm, rows):
    model = onnx.load(write_lstm(lstm.with_name("fixed.onnx"), rows))
    model.metadata_props.extend(onnx.load(lstm).metadata_props)
    onnx.save(model, lstm)
    steps = np.random.default_rng(1).uniform(-1, 1, (6, 5, SIZE))
    np.testing.assert_allclose(acted(lstm, steps), by_equations(steps), atol=1e-5)


@pytest.mark.parametrize("has_state", [False, True])
def test_a_file_exported_with_one_row_runs_once_a_step_for_all_races(path, has_state, runs):
    if has_state:
        write_lstm(path, rows=1)
    else:
        write_linear(path, [SIZE])
    tag_policy(path, oval_env())
    envs = gymnasium.make_vec(ID, 5, track="oval", opponents=[path])
    envs.reset(seed=0)
    runs.clear()
    envs.step(np.zeros((5, 2)))
    assert runs == [(5, SIZE)]


def test_in_a_race_it_drives_as_in_its_environment_and_each_race_starts_afresh(lstm):
    env, policy = oval_env(action_repeat=3), Lstm()
    seen, _ = env.reset(seed=0)
    for _ in range(30):
        seen, *_, info = env.step(policy(seen))
    driver = load_policy(lstm)
    for _ in range(2):
        race = racesim.Race("oval", [driver])
        race.step(round(-race.time / 0.02) + 90)
        view = race.views[0]
        assert (view.x, view.y) == pytest.approx((info["x"], info["y"]), abs=1e-3)
    assert info["speed"] > 2


def test_as_an_opponent_it_has_a_state_for_each_race_which_a_new_episode_clears(lstm):
    own = {"track": "oval", "action_repeat": 4, "time_limit": 1, "rivals": 1, "grid": "back"}
    envs = gymnasium.make_vec(ID, 2, opponents=[lstm], **own)
    twins = gymnasium.vector.SyncVectorEnv(
        [lambda: gymnasium.make(ID, opponents=[LstmDriver(None, action_repeat=3)], **own)] * 2
    )
    pair, actions, ends = [envs, twins], np.tile(AHEAD, (2, 1)), 0
    for each in pair:
        each.reset(seed=0)
        each.step(actions)
        each.reset(options={"reset_mask": np.array([True, False])})  # to put them out of step
    for _ in range(30):
        (seen, _, _, truncated, _), (due, *_) = (each.step(actions) for each in pair)
        np.testing.assert_allclose(seen, due, atol=1e-5)
        ends += truncated.sum()
    assert ends == 4


def test_an_opponents_state_is_kept_with_the_environments(lstm):
    def go_on(env):
        return [env.step(AHEAD)[0] for _ in range(10)]

    env = oval_env(opponents=[lstm], rivals=1).unwrapped
    env.reset(seed=0)
    go_on(env)
    moment, copy = env.get_state(), pickle.loads(pickle.dumps(env))
    due = go_on(env)
    for _ in range(2):
        env.set_state(moment)
        np.testing.assert_equal(go_on(env), due)
    np.testing.assert_equal(go_on(copy), due)
    with pytest.raises(ValueError, match="other options"):
        oval_env(opponents=["torcs"], rivals=1).unwrapped.set_state(moment)


def test_each_episode_of_a_test_starts_afresh(path):
    """This network counts its steps, and the pedal shows the count."""
    write_graph(
        path,
        "next = Add(count, one) sum = MatMul(next, slope) action = Add(sum, start)",
        {"seen": [1, SIZE], "count": [1, 1]},
        {"action": [1, 2], "next": [1, 1]},
        one=[1.0],
        slope=[[0, -0.05]],
        start=[0.0, 1.0],
    )
    tag_policy(path, oval_env(action_repeat=10))
    driver, counts = load_policy(path), []
    act = driver.act
    driver.act = lambda seen: counts.append(action := act(seen)) or action
    list(islice(TaskTest(driver, "TimeTrial").exam.outcomes(), 2))
    assert sum(each[0, 1] > 0.94 for each in counts) == 2


@pytest.mark.parametrize(
    ("outputs", "count"), [({"longer": [1, 4]}, 0), ({"next": [1, 2], "other": [1, 2]}, 2)]
)
def test_a_state_without_just_one_output_of_its_shape_is_refused(path, outputs, count):
    nodes = """action = Neg(h) next = Abs(h) other = Exp(h) longer = Concat<axis = 1>(h, h)"""
    write_graph(path, nodes, {"seen": [1, SIZE], "h": [1, 2]}, {"action": [1, 2]} | outputs)
    with pytest.raises(ValueError, match=rf"\[1, 2\], it has the inputs \['h'\], and {count} of"):
        tag_policy(path, oval_env())


def test_a_network_that_takes_a_run_of_steps_is_refused(path):
    write_graph(
        path,
        "all, next = RNN<hidden_size = 2>(seen, gates, loops, , , h) action = Identity(all)",
        {"seen": [8, 1, SIZE], "h": [1, 1, 2]},
        {"action": [8, 1, 1, 2], "next": [1, 1, 2]},
        gates=[GATES[:2] / 10],
        loops=[LOOPS[:2, :2]],
    )
    with pytest.raises(ValueError, match="8 steps at once"):
        tag_policy(path, oval_env())


def write_linear(path, shape):
    """Returns the same as a function."""
    size = np.prod(shape)
    weights = np.random.default_rng(0).normal(0, 1 / size, (size, 2))
    nodes = "flat = Flatten(seen) action = MatMul(flat, weights)"
    write_graph(path, nodes, {"seen": [1, *shape]}, {"action": [1, 2]}, weights=weights)
    return lambda steps: steps.reshape(len(steps), 1, -1) @ weights


def shown(env):
    """By step, in an episode of random actions."""
    env.action_space.seed(0)
    first = env.reset(seed=0)[0]
    return np.array([first, *(env.step(env.action_space.sample())[0] for _ in range(6))])


def stacked(padding):
    return lambda env: wrappers.FrameStackObservation(env, 3, padding_type=padding)


def normalized(env):
    shown(env := wrappers.NormalizeObservation(env))
    env.update_running_mean = False
    return env


OWN_PADDING = np.linspace(-1, 1, SIZE, dtype=np.float32)


@pytest.mark.parametrize(
    ("sight", "layers"),
    [
        ("rays", [stacked("reset")]),
        ("rays", [stacked("zero"), wrappers.FlattenObservation]),
        ("rays", [stacked(OWN_PADDING)]),
        ("rays", [normalized, stacked("reset")]),
        ("rays", [normalized, stacked("zero")]),
        ("rays", [normalized, stacked(OWN_PADDING)]),
        ("rays", [stacked("zero"), normalized]),
        ("rays", [stacked("reset"), wrappers.FlattenObservation, normalized]),
        ("pixels", [stacked("reset")]),
    ],
)
def test_the_file_stacks_frames_as_gymnasium_does(path, sight, layers):
    env = oval_env(observation=sight, start="random", action_repeat=5)
    for wrap in layers:
        env = wrap(env)
    policy = write_linear(path, env.observation_space.shape)
    tag_policy(path, env)
    raw = shown(env.unwrapped)[:, None]
    np.testing.assert_allclose(acted(path, raw), policy(shown(env)), atol=1e-4)


class VecFrameStack:
    """The attributes of Stable-Baselines3's. test_sb3.py has the real one."""

    def __init__(self, venv, shape):
        self.venv, self.unwrapped = venv, venv.unwrapped
        self.stacked_obs = SimpleNamespace(n_stack=2, stacked_shape=shape)


@pytest.mark.parametrize("shape", [(2 * SIZE,), (96, 96, 6), (6, 96, 96)])
def test_vec_frame_stack_pads_with_zeros_and_joins_the_channels(path, shape):
    env = oval_env(observation="rays" if len(shape) == 1 else "pixels", action_repeat=20)
    policy, raw = write_linear(path, shape), shown(env)
    tag_policy(path, VecFrameStack(env, shape))
    seen = np.concatenate([[0 * raw[0], *raw[:-1]], raw], axis=-1)
    seen = np.moveaxis(seen, -1, 1) if shape[0] == 6 else seen
    np.testing.assert_allclose(acted(path, raw[:, None]), policy(seen), atol=1e-4)


def test_a_stack_that_a_file_cannot_make_is_refused(path):
    write_linear(path, (3, SIZE))
    with pytest.raises(ValueError, match=r"shape \[25\].*and its wrappers"):
        tag_policy(path, oval_env())
    with pytest.raises(ValueError, match=r"VecFrameStack gives .* \[192, 96, 3\]"):
        tag_policy(path, VecFrameStack(oval_env(observation="pixels"), (192, 96, 3)))


def test_the_stored_policy_with_a_stack_and_a_state_laps_as_it_did():
    (car,) = racesim.Race("oval", [STORED], laps=1).run().cars
    assert (car.status, car.time_s) == ("finished", pytest.approx(93.33, abs=0.05))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"frames": 0}, "stacked frames"),
        ({"padding": [1]}, "25 numbers"),
        ({"padding": "?"}, "padding"),
    ],
)
def test_a_damaged_stack_is_refused(path, damage, cause):
    write_damaged(path, STORED, "stack", damage)
    with pytest.raises(ValueError, match=rf"mine\.onnx: .*{cause}"):
        load_policy(path)
