"""Making a policy file of the network that an exporter wrote."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from racesim.drivers.policies.normalization import Normalization
from racesim.drivers.policies.onnx_file import (
    FORMAT,
    LARGEST,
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
ROUNDING = 1e-3  # by which an action may differ with the number of rows


def write_tag(path: Path, senses: Senses, normalization: Normalization | None) -> None:
    """Weights in other files are taken in. A network that does not fit is left as it was."""
    onnx = library("onnx")
    with naming_file(path):
        with open_bytes(path, LARGEST), explained("this is no whole ONNX network"):
            model = onnx.load(path, format="protobuf")
        if normalization and _normalizes_itself(model.graph, normalization):
            normalization = None
        plain = {name: np.asarray(value).item() for name, value in asdict(senses).items()}
        tags = {each.key: each.value for each in model.metadata_props}
        tag = Tag(Senses(**plain), normalization)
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
    freed = deepcopy(model)
    _free_rows(freed.graph, exported.rows_at_once, len(exported.senses.shape))
    shape = TRIAL_ROWS, *exported.senses.shape
    most = 255 if exported.senses.observation == "pixels" else 1
    trial = np.random.default_rng(0).uniform(0, most, shape)
    with suppress(InputError):
        policy = OnnxPolicy(freed_content := freed.SerializeToString())
        is_same = np.allclose(policy(trial), exported(trial), rtol=ROUNDING, atol=ROUNDING)
        if policy.rows_at_once is None and is_same:
            return freed_content
    return content


def _free_rows(graph: Any, rows: int, axes: int) -> None:
    """In the input and the outputs, and in the shapes that flattening layers were given."""
    constants = dict(_constants(graph))
    (given,) = (each for each in graph.input if each.name not in constants)
    if len(sizes := given.type.tensor_type.shape.dim) <= axes:
        return
    sizes[0].dim_param = "batch"
    del graph.value_info[:]
    for output in graph.output:
        for size in output.type.tensor_type.shape.dim:
            size.Clear()
    for index, node in enumerate(graph.node):
        shape = constants.get(node.input[-1]) if node.op_type == "Reshape" else None
        if shape is not None and shape[:1].tolist() == [rows]:
            node.input[-1] = name = f"racesim_shape_{index}"
            del node.attribute[:]  # without `allowzero`, a size of 0 stands for the input's own
            free = np.array([0, *shape[1:]], np.int64)
            graph.initializer.append(library("onnx").numpy_helper.from_array(free, name))


def _constants(graph: Any) -> Iterator[tuple[str, Array]]:
    to_array = library("onnx").numpy_helper.to_array
    for tensor in graph.initializer:
        yield tensor.name, to_array(tensor)
    for node in graph.node:
        if node.op_type == "Constant" and node.attribute[0].name == "value":
            yield node.output[0], to_array(node.attribute[0].t)
