import json
import pickle
import shutil
from pathlib import Path

import gymnasium
import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

import racesim
from racesim.cli import main
from racesim.drivers.policies.onnx_file import load_policy
from racesim.envs import PolicyDriver, tag_policy
from racesim.envs.evaluation import TaskTest
from tests.support.policies import FOLLOWER, follower, write_network, write_policy

ID = "racesim/Race-v1"
STORED = Path(__file__).parents[1] / "stored/v6/follower.onnx"
SENSES = [
    {},
    {"aids": True, "action_repeat": 5, "lookahead": 3, "traction": True, "physics": "dynamic"},
    {"observation": "lidar", "action_repeat": 2},
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.onnx"


def oval_env(**options):
    return gymnasium.make(ID, track="oval", **options)


@pytest.mark.parametrize("options", SENSES)
def test_a_policy_laps_a_race_as_it_does_its_environment(path, options):
    env = oval_env(**options)
    (seen, info), is_over = env.reset(seed=0), False
    while not is_over:
        seen, _, is_over, _, info = env.step(follower(seen))
    write_policy(path, env, hidden=(8, 8))
    physics = options.get("physics", "kinematic")
    (car,) = racesim.Race("oval", [path], laps=1, physics=physics).run().cars
    assert (car.name, info["finished"]) == ("mine 1", True)
    assert car.time_s == pytest.approx(info["lap_time"], rel=0.005)


@pytest.mark.parametrize("batch", ["n", 1, None])
@pytest.mark.parametrize("options", SENSES[1:])
def test_as_an_opponent_it_drives_every_race_as_a_python_driver_would(path, options, batch):
    write_policy(path, oval_env(**options), batch=batch)
    own = {"track": "oval", "action_repeat": 4, "time_limit": 3, "rivals": 1, "grid": "back"}
    envs = gymnasium.make_vec(ID, 3, opponents=[path], **own)
    single = gymnasium.make(ID, opponents=[PolicyDriver(follower, **options)], **own)
    envs.reset(seed=0)
    for _ in range(3):  # so that the races are out of step with each other
        envs.step(np.zeros((3, 2)))
    envs.reset(seed=0, options={"reset_mask": np.array([True, False, False])})
    single.reset(seed=0)
    for step in range(30):
        envs = pickle.loads(pickle.dumps(envs)) if step == 7 else envs
        seen = envs.step(np.tile([0, 0.5], (3, 1)))[0]
        np.testing.assert_allclose(seen[0], single.step([0, 0.5])[0], atol=1e-4)
    assert seen[0, -2] != 0


def write_flattening_network(path, shape, weights, has_zeros_for_each_row=False):
    """As torch writes one: the number of the example's rows is in its constants too."""
    rows = shape[0]
    constants = {"flat": np.array([rows, len(weights)]), "weights": weights}
    constants["zeros"] = np.zeros((rows if has_zeros_for_each_row else 1, 2), np.float32)
    graph = helper.make_graph(
        [
            helper.make_node("Reshape", ["seen", "flat"], ["row"], allowzero=1),
            helper.make_node("MatMul", ["row", "weights"], ["sum"]),
            helper.make_node("Add", ["sum", "zeros"], ["action"]),
        ],
        "policy",
        [helper.make_tensor_value_info("seen", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info("action", TensorProto.FLOAT, [rows, 2])],
        [numpy_helper.from_array(each, name) for name, each in constants.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, path)


@pytest.mark.parametrize(("rows", "is_stuck"), [(1, False), (16, False), (3, True), (16, True)])
@pytest.mark.parametrize("shape", [(25,), (96, 96, 3), (3, 96, 96)])
def test_any_number_of_example_rows_will_do_and_channels_first(path, shape, rows, is_stuck):
    weights = np.random.default_rng(0).normal(0, 1e-3, (np.prod(shape), 2)).astype(np.float32)
    write_flattening_network(path, [rows, *shape], weights, is_stuck)
    sight = "rays" if len(shape) == 1 else "pixels"
    envs = gymnasium.make_vec(ID, 5, track="oval", start="random", observation=sight)
    tag_policy(path, envs)
    seen, policy = envs.reset(seed=0)[0], load_policy(path).policy
    given = seen.transpose(0, 3, 1, 2) if shape[0] == 3 else seen
    due = given.reshape(5, -1) @ weights
    np.testing.assert_allclose(policy(seen), due, rtol=1e-3, atol=1e-4)
    np.testing.assert_allclose(policy(seen[4]), due[4:], rtol=1e-3, atol=1e-4)
    assert policy.rows_at_once == (rows if is_stuck else None)


def test_scores_for_each_move_are_a_discrete_policy(path):
    write_policy(path, oval_env(discrete=True), gains={}, outputs=15)
    race = racesim.Race("oval", [path])
    race.step(200)
    assert (race.views[0].steer, race.views[0].throttle) == (1, 1)


@pytest.mark.parametrize(
    ("inputs", "outputs", "cause"), [(30, 2, r"shape \[25\]"), (25, 3, r"\[steer, pedal\]")]
)
def test_a_network_of_the_wrong_shape_is_refused_and_left_as_it_was(path, inputs, outputs, cause):
    content = write_network(path, inputs, outputs=outputs).read_bytes()
    with pytest.raises(ValueError, match=cause):
        tag_policy(path, oval_env())
    assert path.read_bytes() == content


def test_a_file_without_its_tag_or_cut_short_says_what_to_do(path):
    content = write_network(path, 25).read_bytes()
    with pytest.raises(ValueError, match=r"mine\.onnx: .*tag_policy\(path, env\)"):
        racesim.Race("oval", [path])
    path.write_bytes(content[:100])
    with pytest.raises(ValueError, match="no whole ONNX network"):
        racesim.Race("oval", [path])


def test_tagging_takes_in_weights_from_other_files_and_racing_reads_none(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    apart = {"save_as_external_data": True, "location": "weights", "size_threshold": 0}
    write_policy(path, oval_env(), **apart)
    onnx.save(onnx.load(path), "reader.onnx", **apart | {"location": "other"})
    Path("weights").unlink()
    assert racesim.Race("oval", [path], laps=1).run().cars[0].status == "finished"
    with pytest.raises(ValueError, match="no whole ONNX network"):
        racesim.Race("oval", ["reader.onnx"])


def test_it_is_tested_with_its_own_senses(path):
    write_policy(path, oval_env(rays=19, lookahead=2), FOLLOWER)
    test = TaskTest(path, "Indoor").exam.examinee
    assert (test.options.observation, test.options.lookahead, test.options.race.delay) == (
        "rays",
        2,
        0.04,
    )


def test_the_stored_policy_races_in_a_league(tmp_path, capsys):
    (tmp_path / "bots").mkdir()
    for name in ("one.onnx", "two.ONNX"):
        shutil.copy(STORED, tmp_path / "bots" / name)
    flags = ["--track", "oval", "--laps", "1", "--races", "1", "--json"]
    assert main(["league", str(tmp_path), *flags]) == 0
    ratings = json.loads(capsys.readouterr().out)["ratings"]
    finishes = {each["name"]: each["finishes"] for each in ratings}
    assert finishes == {"one": 1, "two": 1, "sensor": 1, "torcs": 1, "ace": 1}


def test_a_network_whose_training_diverged_is_refused(path):
    with pytest.raises(ValueError, match=r"mine\.onnx.*NaN"):
        write_policy(path, oval_env(), gains={0: (np.nan, 0)})


def test_a_file_may_have_200_mb(path):
    with path.open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(racesim.InputError, match="200 MB"):
        racesim.Race("oval", [path])
