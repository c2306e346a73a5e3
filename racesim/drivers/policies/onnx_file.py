"""A policy as a file: an ONNX network, tagged with the senses that it was trained with."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import numpy as np

from racesim.drivers.policies.actions import MOVES
from racesim.drivers.policies.driver import SensingDriver
from racesim.drivers.policies.senses import Observation, Senses
from racesim.jit.records import Array
from racesim.support.documents import decode_document, encode_document
from racesim.support.errors import InputError
from racesim.support.files import naming_file, open_bytes
from racesim.support.pickling import state_of
from racesim.support.text import printable
from racesim.support.writing import write_file

SUFFIX = ".onnx"
FORMAT, VERSION = "racesim-policy", 1  # the format's name is the key of the tag too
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
UNTAGGED = (
    "it does not say which observations it takes. Add that with "
    "racesim.envs.tag_policy(path, env), giving the environment that it was trained in"
)


class Tag(msgspec.Struct, frozen=True):
    senses: Senses


class OnnxPolicy:
    """Its network has one input, for observations, and gives the actions as its first output."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        tag = self._session.get_modelmeta().custom_metadata_map.get(FORMAT)
        if tag is None:
            raise InputError(UNTAGGED)
        self.senses = decode_document(tag, FORMAT, VERSION, Tag).senses
        self._name, self._type, self._has_rows = self._checked_input()
        self._run(np.zeros((1, *self.senses.shape)))
        try:
            self._takes_batches = self._has_rows
            self(np.zeros((TRIAL_ROWS, *self.senses.shape)))
        except InputError:
            self._takes_batches = False

    def __getstate__(self) -> dict[str, Any]:
        return state_of(self, without=("_session",))

    def __call__(self, observations: Observation) -> Array:
        """A row of actions for each row of observations, or for just one observation."""
        rows = observations.reshape(-1, *self.senses.shape)
        if self._takes_batches:
            return self._run(rows)
        return np.concatenate([self._run(row[None]) for row in rows])

    @cached_property
    def _session(self) -> Any:
        runtime = _library("onnxruntime")
        settings = runtime.SessionOptions()
        settings.intra_op_num_threads = settings.inter_op_num_threads = 1
        settings.log_severity_level = SILENT
        # A network may name other files for its weights, and must not get to read any.
        with TemporaryDirectory() as empty, _explained("this is no whole ONNX network"):
            settings.add_session_config_entry(WEIGHTS_FOLDER, empty)
            return runtime.InferenceSession(self._content, settings, ["CPUExecutionProvider"])

    def _checked_input(self) -> tuple[str, Any, bool]:
        """Its name, its type, and whether its first axis is for rows."""
        inputs, due = self._session.get_inputs(), self.senses.shape
        if len(inputs) != 1 or inputs[0].type not in INPUT_TYPES:
            found = printable(", ".join(f"{each.name}: {each.type}" for each in inputs))
            raise InputError(
                f"it must have one input, of floats for the observation, and has {found or 'none'}"
            )
        shape = inputs[0].shape
        pairs = zip(reversed(shape), reversed(due), strict=False)
        if any(isinstance(size, int) and size != wanted for size, wanted in pairs):
            raise InputError(
                f"it takes {printable(str(shape))}, but an observation with its options has the "
                f"shape {list(due)}. Tag it with the environment that it was trained in, and put "
                "what any wrapper did to observations into the network"
            )
        return inputs[0].name, INPUT_TYPES[inputs[0].type], len(shape) != len(due)

    def _run(self, rows: Array) -> Array:
        given = (rows if self._has_rows else rows[0]).astype(self._type, copy=False)
        with _explained("it fails on an observation"):
            answer = np.asarray(self._session.run(None, {self._name: given})[0])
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


def write_tag(path: Path, senses: Senses) -> None:
    """Weights in other files are taken in. A network that does not fit is left as it was."""
    onnx = _library("onnx")
    with naming_file(path):
        with open_bytes(path, LARGEST), _explained("this is no whole ONNX network"):
            model = onnx.load(path, format="protobuf")
        plain = {name: np.asarray(value).item() for name, value in asdict(senses).items()}
        tags = {each.key: each.value for each in model.metadata_props}
        tags[FORMAT] = encode_document(FORMAT, VERSION, Tag(Senses(**plain))).decode()
        onnx.helper.set_model_props(model, tags)
        _free_batch_size(model.graph, len(senses.shape))
        OnnxPolicy(content := model.SerializeToString())
    write_file(path, content)


def _free_batch_size(graph: Any, axes: int) -> None:
    """Exporters fix it at that of their example, unless they are told not to."""
    weights = {each.name for each in graph.initializer}
    inputs = [each for each in graph.input if each.name not in weights]
    if len(inputs) == 1 and len(sizes := inputs[0].type.tensor_type.shape.dim) > axes:
        sizes[0].dim_param = "batch"
        del graph.value_info[:]
        for output in graph.output:
            for size in output.type.tensor_type.shape.dim:
                size.Clear()


@contextmanager
def _explained(problem: str) -> Iterator[None]:
    """The errors of both libraries have no class in common but `Exception`."""
    try:
        yield
    except Exception as error:
        raise InputError(f"{problem}: {printable(str(error))}") from error


def _library(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        raise InputError(f'it needs {name}: pip install ".[onnx]" in a clone') from error
