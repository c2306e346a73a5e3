"""Making a policy file of the network that an exporter wrote."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict
from itertools import islice, product
from pathlib import Path
from typing import Any

import numpy as np

from racesim.drivers.policies.frames import FrameStack
from racesim.drivers.policies.normalization import Normalization
from racesim.drivers.policies.onnx_file import (
    FORMAT,
    LARGEST,
    ROUNDING,
    TRIAL_ROWS,
    VERSION,
    OnnxPolicy,
    Tag,
    explained,
    library,
)
from racesim.drivers.policies.senses import Senses
from racesim.jit.records import Array
from racesim.support.documents import encode_document
from racesim.support.errors import InputError
from racesim.support.files import naming_file, open_bytes
from racesim.support.writing import write_file

DRIFT = 0.1  # deviations by which a running mean may have moved since a network copied it
TRIAL_STEPS = 3
MOST_GUESSES = 16  # at which axes are the rows
RECURRENT = ("LSTM", "GRU", "RNN")


def write_tag(
    path: Path, senses: Senses, normalization: Normalization | None, stack: FrameStack | None
) -> None:
    """Weights in other files are taken in. A network that does not fit is left as it was."""
    onnx = library("onnx")
    with naming_file(path):
        with open_bytes(path, LARGEST), explained("this is no whole ONNX network"):
            model = onnx.load(path, format="protobuf")
        if normalization and _normalizes_itself(model.graph, normalization):
            normalization = None
        plain = {name: np.asarray(value).item() for name, value in asdict(senses).items()}
        tags = {each.key: each.value for each in model.metadata_props}
        tag = Tag(Senses(**plain), normalization, stack)
        tags[FORMAT] = encode_document(FORMAT, VERSION, tag).decode()
        onnx.helper.set_model_props(model, tags)
        content = _for_any_number_of_rows(model)
    write_file(path, content)


def _normalizes_itself(graph: Any, normalization: Normalization) -> bool:
    """Whether the means are among its weights, so that they must not be taken off twice."""
    mean, room = np.array(normalization.mean), DRIFT * np.array(normalization.deviation)
    if (abs(mean) <= room).all():  # any bias of zeros would pass for these
        return False
    return any(
        values.size == mean.size and (abs(values.ravel() - mean) <= room).all()
        for _, values in _constants(graph)
    )


def _for_any_number_of_rows(model: Any) -> bytes:
    """Exporters fix the number at their example's. Where it must stay, spare rows waste time."""
    exported = OnnxPolicy(content := model.SerializeToString())
    if exported.rows_at_once is None:
        return content
    due = _trial(exported)
    for axes in islice(_guesses(model.graph, exported), MOST_GUESSES):
        freed = deepcopy(model)
        _free_rows(freed.graph, exported.rows_at_once, axes)
        with suppress(InputError):
            policy = OnnxPolicy(freed_content := freed.SerializeToString())
            is_same = np.allclose(_trial(policy), due, rtol=ROUNDING, atol=ROUNDING)
            if policy.rows_at_once is None and is_same:
                return freed_content
    return content


def _trial(policy: OnnxPolicy) -> Array:
    """Its actions over a few steps, so that its state has a part in them."""
    most = 255 if policy.senses.observation == "pixels" else 1
    shape = TRIAL_STEPS, TRIAL_ROWS, *policy.senses.shape
    steps, memory = np.random.default_rng(0).uniform(0, most, shape), policy.new_memory(TRIAL_ROWS)
    return np.array([policy(observations, memory) for observations in steps])


def _guesses(graph: Any, policy: OnnxPolicy) -> Iterator[dict[str, int]]:
    """For each input by name, an axis that may be its rows. States of one shape share theirs."""
    rows, seen = policy.rows_at_once, policy.input
    (given,) = (each for each in graph.input if each.name == seen.name)
    leading = [size.dim_value or 1 for size in given.type.tensor_type.shape.dim]
    shapes = list(dict.fromkeys(each.shape for each in policy.states))
    choices = [
        [axis for axis, size in enumerate(shape) if size == rows]
        for shape in (leading[: len(seen.leading)], *shapes)
    ]
    for first, *others in product(*choices):
        states = {each.name: others[shapes.index(each.shape)] for each in policy.states}
        yield {seen.name: first} | states


def _free_rows(graph: Any, rows: int, axes: dict[str, int]) -> None:
    """In the inputs and the outputs, and in the shapes that reshaping layers were given."""
    for given in graph.input:
        if given.name in axes:
            given.type.tensor_type.shape.dim[axes[given.name]].dim_param = "batch"
    del graph.value_info[:]
    for output in graph.output:
        for size in output.type.tensor_type.shape.dim:
            size.Clear()
    constants, time_first = dict(_constants(graph)), set()
    for index, node in enumerate(graph.node):
        is_turned = node.op_type == "Transpose" and node.input[0] in time_first
        if node.op_type in RECURRENT or is_turned:
            time_first.update(node.output[:1])
        if node.op_type != "Reshape" or node.input[-1] not in constants:
            continue
        shape, axis = constants[node.input[-1]].copy(), 1 if node.input[0] in time_first else 0
        if shape[axis : axis + 1].tolist() == [rows]:
            node.input[-1] = name = f"racesim_shape_{index}"
            del node.attribute[:]  # without `allowzero`, a size of 0 stands for the input's own
            shape[axis] = 0
            graph.initializer.append(library("onnx").numpy_helper.from_array(shape, name))


def _constants(graph: Any) -> Iterator[tuple[str, Array]]:
    to_array = library("onnx").numpy_helper.to_array
    for tensor in graph.initializer:
        yield tensor.name, to_array(tensor)
    for node in graph.node:
        if node.op_type == "Constant" and node.attribute[0].name == "value":
            yield node.output[0], to_array(node.attribute[0].t)
