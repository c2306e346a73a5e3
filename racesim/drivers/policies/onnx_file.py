"""A policy as a file: an ONNX network, tagged with the senses that it was trained with."""

import importlib
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import numpy as np

from racesim.drivers.policies.actions import MOVES
from racesim.drivers.policies.driver import SensingDriver
from racesim.drivers.policies.frames import FrameStack, layouts_of
from racesim.drivers.policies.inputs import checked_inputs, paired_outputs
from racesim.drivers.policies.normalization import Normalization
from racesim.drivers.policies.senses import Observation, Senses
from racesim.jit.records import Array
from racesim.support.documents import decode_document
from racesim.support.errors import InputError
from racesim.support.files import naming_file, open_bytes
from racesim.support.pickling import state_of
from racesim.support.text import printable

SUFFIX = ".onnx"
FORMAT, VERSION = "racesim-policy", 3  # the format's name is the key of the tag too
LARGEST = 200_000_000  # bytes
SILENT = 4  # as onnxruntime's level of logging: its errors are raised too
WEIGHTS_FOLDER = "session.model_external_initializers_file_folder_path"
TRIAL_ROWS = 3
ROUNDING = 1e-3  # by which an action may differ with the number of rows
NO_MEMORY: Array = np.zeros(0)
UNTAGGED = (
    "it does not say which observations it takes. Add that with "
    "racesim.envs.tag_policy(path, env), giving the environment that it was trained in"
)


class Tag(msgspec.Struct, frozen=True):
    senses: Senses
    normalization: Normalization | None = None
    stack: FrameStack | None = None

    def __post_init__(self) -> None:
        size, stack = math.prod(self.senses.shape), self.stack
        stacked = size * stack.frames if stack else size
        if self.normalization and len(self.normalization.mean) not in (size, stacked):
            raise InputError(f"its normalization is not for observations of {size} numbers")
        if stack and isinstance(stack.padding, list) and len(stack.padding) != size:
            raise InputError(f"its padding is not an observation of {size} numbers")


class OnnxPolicy:
    """Its network takes observations and any state, and gives actions and the next state.

    The policy itself never changes, so races can share it. Each car has a row of *memory*.
    """

    def __init__(self, content: bytes) -> None:
        self._content = content
        text = self._session.get_modelmeta().custom_metadata_map.get(FORMAT)
        if text is None:
            raise InputError(UNTAGGED)
        tag = decode_document(text, FORMAT, VERSION, Tag)
        self.senses, self._normalization, self._stack = tag.senses, tag.normalization, tag.stack
        layouts = layouts_of(self.senses.shape, tag.stack)
        self.input, self.states = checked_inputs(self._session.get_inputs(), layouts)
        self.has_memory = bool(self.states or self._stack)
        self.rows_at_once = self.input.rows
        """`None` if the network takes any number."""
        if any(each.rows_axis is None for each in self.states):
            self.rows_at_once = self.input.rows or 1
        self._state_outputs = self._find_state_outputs()
        self(np.zeros(self.senses.shape))
        try:
            self(np.zeros((TRIAL_ROWS, *self.senses.shape)))
        except InputError:  # its input takes any number, but a later layer does not
            self.rows_at_once = 1

    def __getstate__(self) -> dict[str, Any]:
        return state_of(self, without=("_session",))

    def new_memory(self, cars: int) -> Array:
        """A record for each car. It is all zeros at the start of an episode."""
        return np.zeros(cars, self._memory_type)

    def __call__(self, observations: Observation, memory: Array | None = None) -> Array:
        """A row of actions for each row of observations, or for just one observation.

        Their `memory` moves on by a step. Without any, it is an episode's first step.
        """
        rows = observations.reshape(-1, *self.senses.shape)
        if memory is None:
            memory = self.new_memory(len(rows)) if self.has_memory else NO_MEMORY
        if self._stack:
            self._stack.push(memory["stack"], rows, ~memory["has_started"])
            rows, memory["has_started"] = memory["stack"], True
        if self._normalization:
            rows = self._normalization.apply(rows)
        rows = self.input.layout.arrange(rows)
        if self.rows_at_once is None:
            return self._run(rows, memory)
        if self.states:  # nothing tells which part of a state is whose, so a car takes a whole run
            copies = rows[:, None].repeat(self.rows_at_once, axis=1)
            return np.array(
                [self._run(each, memory[i : i + 1])[0] for i, each in enumerate(copies)]
            )
        runs = math.ceil(len(rows) / self.rows_at_once)
        filled = np.resize(rows, (runs, self.rows_at_once, *rows.shape[1:]))
        return np.concatenate([self._run(each, memory) for each in filled])[: len(rows)]

    @cached_property
    def _memory_type(self) -> np.dtype[Any]:
        fields: list[tuple[Any, ...]] = [("has_started", bool)]
        fields += [(f"state{i}", each.dtype, each.shape) for i, each in enumerate(self.states)]
        if self._stack:
            # Normalizing would magnify the rounding of a padding of its own.
            dtype = float if isinstance(self._stack.padding, list) else self.senses.dtype
            fields.append(("stack", dtype, self.input.layout.stack_shape))
        return np.dtype(fields, align=True)

    @cached_property
    def _session(self) -> Any:
        runtime = library("onnxruntime")
        settings = runtime.SessionOptions()
        settings.intra_op_num_threads = settings.inter_op_num_threads = 1
        settings.log_severity_level = SILENT
        # A network may name other files for its weights, and must not get to read any.
        with TemporaryDirectory() as empty, explained("this is no whole ONNX network"):
            settings.add_session_config_entry(WEIGHTS_FOLDER, empty)
            return runtime.InferenceSession(self._content, settings, ["CPUExecutionProvider"])

    def _find_state_outputs(self) -> list[int]:
        if not self.states:
            return []
        copies = np.ones((self.rows_at_once or 1, *self.input.layout.shape))
        outputs = self._outputs(copies, self.new_memory(1))
        actions = self._actions_in(np.asarray(outputs[0]), len(copies))
        if not np.allclose(actions, actions[0], rtol=ROUNDING, atol=ROUNDING):
            raise InputError(
                f"it takes {len(copies)} steps at once, or acts at random. Export it with one "
                "step as the example"
            )
        return paired_outputs(self.states, outputs)

    def _run(self, rows: Array, memory: Array) -> Array:
        outputs = self._outputs(rows, memory)
        for index, output in enumerate(self._state_outputs):
            state = self._state_in(memory, index)
            if outputs[output].shape != state.shape:
                raise InputError("the shape of its state changes from step to step")
            state[...] = outputs[output]
        return self._actions_in(np.asarray(outputs[0]), len(rows))

    def _outputs(self, rows: Array, memory: Array) -> list[Any]:
        name, dtype, layout, leading, _ = self.input
        given = {name: np.ascontiguousarray(rows.reshape(leading + layout.shape), dtype)}
        for index, each in enumerate(self.states):
            given[each.name] = self._state_in(memory, index).copy()
        with explained("it fails on an observation"):
            return self._session.run(None, given)

    def _state_in(self, memory: Array, index: int) -> Array:
        """A view of one state, with the cars along the axis where the network has its rows."""
        by_car, axis = memory[f"state{index}"], self.states[index].rows_axis
        return (by_car if axis is None else by_car.swapaxes(0, 1 + axis))[0, ...]

    def _actions_in(self, answer: Array, rows: int) -> Array:
        if answer.dtype.kind == "f" and math.isnan(np.vdot(answer, answer)):  # quicker than `any`
            raise InputError("the ONNX network answers NaN, so its training may have diverged")
        width, discrete = answer.size / rows, self.senses.discrete
        if discrete and width == len(MOVES):
            return answer.reshape(rows, -1).argmax(axis=1)
        if discrete and width == 1 and answer.dtype.kind in "iu":
            return answer.ravel()
        if not discrete and width == 2 and answer.dtype.kind == "f":
            return answer.reshape(rows, 2)
        due = f"a whole number, or {len(MOVES)} scores" if discrete else "[steer, pedal]"
        raise InputError(
            f"its first output has the shape {list(answer.shape)}, and must be {due} for each "
            "observation. Export the part of the network that gives the action"
        )


class OnnxDriver(SensingDriver):
    policy: OnnxPolicy

    def __init__(self, policy: OnnxPolicy) -> None:
        super().__init__(policy, policy.senses)
        self.forget()

    def act(self, observation: Observation) -> Array:
        return self.policy(observation, self._memory)

    def forget(self) -> None:
        self._memory = self.policy.new_memory(1)


def is_policy(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def load_policy(path: Path) -> OnnxDriver:
    with naming_file(path), open_bytes(path, LARGEST) as file:
        return OnnxDriver(OnnxPolicy(file.read(LARGEST)))


@contextmanager
def explained(problem: str) -> Iterator[None]:
    """The errors of both libraries have no class in common but `Exception`."""
    try:
        yield
    except Exception as error:
        raise InputError(f"{problem}: {printable(str(error))}") from error


def library(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        raise InputError(f'it needs {name}: pip install ".[onnx]" in a clone') from error
