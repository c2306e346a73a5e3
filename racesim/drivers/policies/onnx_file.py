"""A policy as a file: an ONNX network, tagged with the senses that it was trained with."""

import importlib
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import msgspec
import numpy as np

from racesim.drivers.policies.actions import MOVES
from racesim.drivers.policies.driver import SensingDriver
from racesim.drivers.policies.normalization import Normalization
from racesim.drivers.policies.senses import Observation, Senses
from racesim.jit.records import Array
from racesim.support.documents import decode_document
from racesim.support.errors import InputError
from racesim.support.files import naming_file, open_bytes
from racesim.support.pickling import state_of
from racesim.support.text import printable

SUFFIX = ".onnx"
FORMAT, VERSION = "racesim-policy", 2  # the format's name is the key of the tag too
LARGEST = 200_000_000  # bytes
INPUT_TYPES = {
    "tensor(float)": np.float32,
    "tensor(double)": np.float64,
    "tensor(float16)": np.float16,
    "tensor(uint8)": np.uint8,
}
SILENT = 4  # as onnxruntime's level of logging: its errors are raised too
WEIGHTS_FOLDER = "session.model_external_initializers_file_folder_path"
TRIAL_ROWS = 3
MOST_INPUTS = 100_000_000  # numbers, in a network that takes only so many rows at once
UNTAGGED = (
    "it does not say which observations it takes. Add that with "
    "racesim.envs.tag_policy(path, env), giving the environment that it was trained in"
)


class Tag(msgspec.Struct, frozen=True):
    senses: Senses
    normalization: Normalization | None = None

    def __post_init__(self) -> None:
        size = math.prod(self.senses.shape)
        if self.normalization and len(self.normalization.mean) != size:
            raise InputError(f"its normalization is not for observations of {size} numbers")


class Input(NamedTuple):
    """How a network takes observations."""

    name: str
    dtype: Any
    has_rows: bool
    rows: int | None  # None for any number
    has_channels_first: bool


class OnnxPolicy:
    """Its network has one input, for observations, and gives the actions as its first output."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        text = self._session.get_modelmeta().custom_metadata_map.get(FORMAT)
        if text is None:
            raise InputError(UNTAGGED)
        tag = decode_document(text, FORMAT, VERSION, Tag)
        self.senses, self._normalization = tag.senses, tag.normalization
        self._input = _checked_input(self._session.get_inputs(), self.senses.shape)
        self.rows_at_once = self._input.rows
        """`None` if the network takes any number."""
        self(np.zeros(self.senses.shape))
        try:
            self(np.zeros((TRIAL_ROWS, *self.senses.shape)))
        except InputError:  # its input takes any number, but a later layer does not
            self.rows_at_once = 1

    def __getstate__(self) -> dict[str, Any]:
        return state_of(self, without=("_session",))

    def __call__(self, observations: Observation) -> Array:
        """A row of actions for each row of observations, or for just one observation."""
        rows = observations.reshape(-1, *self.senses.shape)
        if self._normalization:
            rows = self._normalization.apply(rows)
        if self._input.has_channels_first:
            rows = np.moveaxis(rows, -1, 1)
        if self.rows_at_once is None:
            return self._run(rows)
        runs = math.ceil(len(rows) / self.rows_at_once)
        filled = np.resize(rows, (runs, self.rows_at_once, *rows.shape[1:]))
        return np.concatenate([self._run(each) for each in filled])[: len(rows)]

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

    def _run(self, rows: Array) -> Array:
        given = np.ascontiguousarray(rows if self._input.has_rows else rows[0], self._input.dtype)
        with explained("it fails on an observation"):
            answer = np.asarray(self._session.run(None, {self._input.name: given})[0])
        if answer.dtype.kind == "f" and np.isnan(answer).any():
            raise InputError("the ONNX network answers NaN, so its training may have diverged")
        width, discrete = answer.size / len(rows), self.senses.discrete
        if discrete and width == len(MOVES):
            return answer.reshape(len(rows), -1).argmax(axis=1)
        if discrete and width == 1 and answer.dtype.kind in "iu":
            return answer.ravel()
        if not discrete and width == 2 and answer.dtype.kind == "f":
            return answer.reshape(len(rows), 2)
        due = f"a whole number, or {len(MOVES)} scores" if discrete else "[steer, pedal]"
        raise InputError(
            f"its first output has the shape {list(answer.shape)}, and must be {due} for each "
            "observation. Export the part of the network that gives the action"
        )


def is_policy(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def load_policy(path: Path) -> SensingDriver:
    with naming_file(path), open_bytes(path, LARGEST) as file:
        policy = OnnxPolicy(file.read(LARGEST))
    return SensingDriver(policy, policy.senses)


def _checked_input(inputs: list[Any], due: tuple[int, ...]) -> Input:
    """`due` is the shape of an observation."""
    if len(inputs) != 1 or inputs[0].type not in INPUT_TYPES:
        found = printable(", ".join(f"{each.name}: {each.type}" for each in inputs))
        raise InputError(
            f"it must have one input, of floats for the observation, and has {found or 'none'}"
        )
    shape = inputs[0].shape
    has_channels_first = len(due) == 3 and shape[-3:-2] == [due[-1]]
    axes = (due[-1], *due[:-1]) if has_channels_first else due
    pairs = zip(reversed(shape), reversed(axes), strict=False)
    if any(isinstance(size, int) and size != wanted for size, wanted in pairs):
        raise InputError(
            f"it takes {printable(str(shape))}, but an observation with its options has the "
            f"shape {list(due)}. Tag it with the environment that it was trained in"
        )
    has_rows = len(shape) != len(due)
    rows = shape[0] if has_rows and shape else 1
    if not isinstance(rows, int):
        rows = None
    elif not 0 < rows * math.prod(due) <= MOST_INPUTS:
        raise InputError(f"it takes {rows} rows at once. Export it with one row as the example")
    return Input(inputs[0].name, INPUT_TYPES[inputs[0].type], has_rows, rows, has_channels_first)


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
