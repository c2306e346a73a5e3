"""Small ONNX networks, written without a learning library."""

import json

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from racesim.envs import tag_policy

# By the index in an observation of 19 rays: its weights for the steering and for the pedal
FOLLOWER = {23: (6, 0), 24: (-2, 0), 19: (0, -6)}


def follower(seen):
    return np.stack([6 * seen[..., 23] - 2 * seen[..., 24], 1 - 6 * seen[..., 19]], axis=-1)


def write_network(path, inputs, gains=FOLLOWER, hidden=(), batch="n", outputs=2, **saving):
    """It is linear: any `hidden` layers only carry the two outputs, split by their signs."""
    first = np.zeros((inputs, outputs))
    for index, weights in gains.items():
        first[index, :2] = weights[:outputs]
    layers = [first]
    if hidden:
        split = np.eye(2, hidden[0]) - np.eye(2, hidden[0], 2)
        layers = [first @ split, *(np.eye(size) for size in hidden[1:]), split.T]
    nodes, weights, flow = [], {"bias": np.eye(outputs)[-1]}, "seen"
    for number, layer in enumerate(layers):
        weights[f"weights{number}"] = layer
        nodes.append(
            helper.make_node("MatMul", [flow, f"weights{number}"], [flow := f"sum{number}"])
        )
        if number < len(hidden):
            nodes.append(helper.make_node("Relu", [flow], [flow := f"active{number}"]))
    nodes.append(helper.make_node("Add", [flow, "bias"], ["action"]))
    rows = [batch] if batch else []
    graph = helper.make_graph(
        nodes,
        "policy",
        [helper.make_tensor_value_info("seen", TensorProto.FLOAT, [*rows, inputs])],
        [helper.make_tensor_value_info("action", TensorProto.FLOAT, [*rows, outputs])],
        [numpy_helper.from_array(np.float32(each), name) for name, each in weights.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, path, **saving)
    return path


def write_policy(path, env, gains=FOLLOWER, **more):
    tag_policy(write_network(path, env.unwrapped.senses.shape[0], gains, **more), env)
    return path


def write_damaged(path, whole, part, damage):
    """A copy of the `whole` file, with some keys changed in one part of its tag."""
    model = onnx.load(whole)
    tag = json.loads(model.metadata_props[0].value)
    tag[part] |= damage
    model.metadata_props[0].value = json.dumps(tag)
    onnx.save(model, path)


def write_graph(path, nodes, inputs, outputs, **constants):
    """`nodes` are in ONNX's own text, and `inputs` and `outputs` are shapes by name."""

    def declared(shapes):
        return ", ".join(
            f"float[{','.join(map(str, each))}] {name}" for name, each in shapes.items()
        )

    header = '<ir_version: 8, opset_import: ["" : 17]>'
    model = onnx.parser.parse_model(
        f"{header} policy ({declared(inputs)}) => ({declared(outputs)}) {{ {nodes} }}"
    )
    for name, each in constants.items():
        values = np.asarray(each)
        values = np.float32(values) if values.dtype.kind == "f" else values
        model.graph.initializer.append(numpy_helper.from_array(values, name))
    onnx.save(model, path)
    return path
