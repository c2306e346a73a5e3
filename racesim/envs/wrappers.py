"""What the wrappers round an environment do to a policy's observations and actions.

Stable-Baselines3's are known by their names, since racesim does not depend on it.
"""

import re
from collections.abc import Iterator, Set
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

import gymnasium
import numpy as np

from racesim.drivers.policies.frames import FrameStack, StackLayout, layouts_of
from racesim.drivers.policies.normalization import Normalization
from racesim.drivers.policies.senses import Senses
from racesim.envs.single import RaceEnvV1
from racesim.envs.vector import VectorRaceEnvV1
from racesim.jit.records import Array
from racesim.support.errors import InputError

NORMALIZERS = {"NormalizeObservation", "VecNormalize"}
STACKERS = {"FrameStackObservation", "VecFrameStack"}
HARMLESS = {
    *("Autoreset", "OrderEnforcing", "PassiveEnvChecker", "TimeLimit", "VecCheckNan"),
    *("DictInfoToList", "Monitor", "RecordEpisodeStatistics", "VecMonitor"),
    *("HumanRendering", "RecordVideo", "RenderCollection", "VecVideoRecorder"),
    *("ClipReward", "NormalizeReward", "TransformReward"),
    *("ArrayConversion", "NumpyToTorch"),
    *("OrderEnforcingWrapper", "parallel_to_aec_wrapper"),  # PettingZoo's
    "ClipAction",  # a car does that itself
    "VecTransposeImage",  # a network's input shows where it wants the channels
}
OF_REWARDS = (gymnasium.RewardWrapper, gymnasium.vector.VectorRewardWrapper)
OF_OBSERVATIONS = (gymnasium.ObservationWrapper, gymnasium.vector.VectorObservationWrapper)
TRIAL_STEPS = 100
ROUNDING = 1e-4  # by which observations may differ and be the same


class Layer(NamedTuple):
    name: str
    wrapper: Any
    """`None` if it is in another process."""
    vector: Any = None
    """The vector environment that has one of it round each of its environments, if any."""

    def values(self, attribute: str) -> list[Any]:
        """One for each copy of the wrapper."""
        if self.vector is None:
            return [getattr(self.wrapper, attribute)]
        return list(self.vector.get_attr(attribute))


def work_of_wrappers(
    env: Any, senses: Senses, ignored: Set[str]
) -> tuple[Normalization | None, FrameStack | None]:
    """It is all that a policy file can do in their place, so any other change is refused."""
    normalization, stack = None, None
    for layer in reversed(list(_layers(env))):
        if layer.name in ignored or _is_known_to_be_harmless(layer, senses):
            continue
        if layer.name in NORMALIZERS and normalization is None:
            normalization = _statistics(layer, layouts_of(senses.shape, stack))
        elif layer.name in STACKERS and stack is None:
            stack = _stack(layer, senses)
            if normalization:
                stack = _with_plain_padding(stack, normalization)
        elif fault := _fault_of(layer, sees_changes=bool(normalization or stack)):
            raise InputError(
                f"the wrapper {layer.name} {fault}, and a race has no wrappers. Train without it. "
                "Or, if the network does its work or drives as well without it, give tag_policy "
                f'ignore=["{layer.name}"]'
            )
    return normalization, stack


def _layers(env: Any, vector: Any = None) -> Iterator[Layer]:
    """The outermost first."""
    own = vars(env)  # some wrappers answer for the attributes of what they wrap
    if (inner := own.get("venv", own.get("env"))) is not None:
        yield Layer(type(env).__name__, env, vector)
        yield from _layers(inner, vector)
    elif isinstance(own.get("envs"), list):
        yield from _layers(env.envs[0], env)
    elif "processes" in own:
        # Wrappers may not survive pickling, but they print as <Outer<Inner<RaceEnvV1<id>>>>.
        call = env.call if isinstance(env, gymnasium.vector.AsyncVectorEnv) else env.env_method
        names = re.findall(r"<(\w+)", call("__str__")[0].partition(f"<{RaceEnvV1.__name__}")[0])
        yield from (Layer(name, None, env) for name in names)
    elif "senses" not in own:
        yield Layer(type(env).__name__, env, vector)


def _is_known_to_be_harmless(layer: Layer, senses: Senses) -> bool:
    if layer.name == "VecNormalize":
        return not layer.wrapper.norm_obs
    if layer.name == "FlattenObservation":
        return len(senses.shape) == 1
    return layer.name in HARMLESS or isinstance(layer.wrapper, OF_REWARDS)


def _stack(layer: Layer, senses: Senses) -> FrameStack:
    if layer.name == "VecFrameStack":
        stacker = layer.wrapper.stacked_obs
        stack = FrameStack(int(stacker.n_stack), "zeros")
        _layout_of(layer, stacker.stacked_shape, layouts_of(senses.shape, stack))
        return stack
    frames = int(layer.values("stack_size")[0])
    if layer.values("padding_type")[0] == "reset":
        return FrameStack(frames, "first")
    padding = _channels_last(np.asarray(layer.values("padding_value")[0], float))
    return FrameStack(frames, padding.ravel().tolist() if padding.any() else "zeros")


def _with_plain_padding(stack: FrameStack, normalization: Normalization) -> FrameStack:
    """A file stacks first and then normalizes, so it pads with what normalizes to the padding."""
    if stack.padding == "first":
        return stack
    padding = np.array(0.0 if stack.padding == "zeros" else stack.padding)
    plain = normalization.mean + padding * normalization.deviation
    return replace(stack, padding=plain.tolist())


def _layout_of(layer: Layer, shape: tuple[int, ...], layouts: list[StackLayout]) -> StackLayout:
    for layout in layouts:
        if layout.shape == shape:
            return layout
    due = " or ".join(str(list(each.shape)) for each in layouts)
    raise InputError(
        f"the wrapper {layer.name} gives observations of the shape {list(shape)}, and a policy "
        f"file can take only {due}"
    )


def _statistics(layer: Layer, layouts: list[StackLayout]) -> Normalization:
    """Where each environment has its own, they are pooled."""
    copies = layer.values("obs_rms")
    counts = [each.count for each in copies]
    if max(counts) < 1:
        raise InputError(
            f"the wrapper {layer.name} has seen no observation yet. Give the environment that "
            "the policy was trained in, or load the statistics that were saved from it"
        )
    mean = np.average([each.mean for each in copies], axis=0, weights=counts)
    squares = [each.var + (each.mean - mean) ** 2 for each in copies]
    deviation = np.sqrt(np.average(squares, axis=0, weights=counts) + layer.values("epsilon")[0])
    if not np.isfinite(deviation).all():
        raise InputError(f"the statistics of the wrapper {layer.name} are not all finite")
    clip = float(layer.wrapper.clip_obs) if layer.name == "VecNormalize" else np.inf
    layout = _layout_of(layer, mean.shape, layouts)
    return Normalization(
        layout.as_stack(mean).ravel().tolist(),
        layout.as_stack(deviation).ravel().tolist(),
        clip if clip < np.inf else None,
    )


def _fault_of(layer: Layer, sees_changes: bool) -> str | None:
    changes, may_change = "changes observations or actions", "may change observations or actions"
    if sees_changes and isinstance(layer.wrapper, OF_OBSERVATIONS):
        return changes  # as by clipping, which the plain observations of a trial would not show
    if not isinstance(getattr(layer.wrapper, "unwrapped", None), RaceEnvV1 | VectorRaceEnvV1):
        return may_change
    try:
        return None if _passes_trial(layer.wrapper) else changes
    except Exception as error:  # it is anybody's code
        return f"{may_change} (trying a copy of it gave {error!r})"


def _passes_trial(wrapper: Any) -> bool:
    """Whether a copy of it shows what a bare environment does, under the same random actions."""
    bare, inner = deepcopy(wrapper.unwrapped), deepcopy(wrapper.unwrapped)
    wrapped = deepcopy(wrapper, {id(wrapper.env): inner, id(wrapper.unwrapped): inner})
    try:
        wrapped.reset(seed=0)
        bare.set_state(inner.get_state())  # a wrapper may choose where episodes start
        bare.action_space.seed(0)
        for _ in range(TRIAL_STEPS):
            action = bare.action_space.sample()
            due = bare.step(action)[0]
            seen, _, terminated, truncated, _ = wrapped.step(action)
            seen = _channels_last(np.asarray(seen))
            if seen.shape != due.shape or not np.allclose(seen, due, atol=ROUNDING):
                return False
            if np.any(terminated | truncated):
                break
        return True
    finally:
        bare.close()
        inner.close()


def _channels_last(values: Array) -> Array:
    has_channels_first = values.ndim >= 3 and values.shape[-3] == 3 != values.shape[-1]
    return np.moveaxis(values, -3, -1) if has_channels_first else values
