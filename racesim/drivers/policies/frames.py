"""Stacks of the latest observations, and the orders in which networks take their numbers."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from racesim.jit.records import Array
from racesim.support.errors import whole_within

FRAMES = (1, 1024)


@dataclass(frozen=True)
class FrameStack:
    """A policy is shown so many observations at once, the oldest first."""

    frames: int
    padding: Literal["first", "zeros"] | list[float]
    """What stands for those from before the start. A list has an observation's numbers."""

    def __post_init__(self) -> None:
        whole_within("the number of stacked frames", self.frames, FRAMES)

    def push(self, stacks: Array, observations: Array, are_first: Array) -> None:
        """Each has a row for each car. New stacks are all zeros."""
        if self.padding == "first":
            stacks[are_first] = observations[are_first, None]
        elif self.padding != "zeros" and are_first.any():
            stacks[are_first] = np.reshape(self.padding, observations.shape[1:])
        stacks[:, :-1] = stacks[:, 1:]
        stacks[:, -1] = observations


class StackLayout(NamedTuple):
    """One way to arrange a stack. A lone observation is a stack of one."""

    stack_shape: tuple[int, ...]
    order: tuple[int, ...]  # of the stack's axes
    shape: tuple[int, ...]  # in that order, with the frames and their neighbor perhaps joined

    def arrange(self, stacks: Array) -> Array:
        if len(self.order) > 2:  # only pictures are ever turned
            stacks = stacks.reshape(-1, *self.stack_shape).transpose(0, *np.add(self.order, 1))
        return stacks.reshape((-1, *self.shape))

    def as_stack(self, arranged: Array) -> Array:
        turned = arranged.reshape([self.stack_shape[axis] for axis in self.order])
        return turned.transpose(np.argsort(self.order))


def layouts_of(shape: tuple[int, ...], stack: FrameStack | None) -> list[StackLayout]:
    """Stable-Baselines3 joins frames along the channels, and Gymnasium gives them an axis."""
    frames = stack.frames if stack else 1
    whole = frames, *shape
    if len(shape) == 1:
        joined, apart = (
            [StackLayout(whole, (0, 1), (math.prod(whole),))],
            [StackLayout(whole, (0, 1), whole)],
        )
    else:
        height, width, channels = shape
        joined = [
            StackLayout(whole, (1, 2, 0, 3), (height, width, frames * channels)),
            StackLayout(whole, (0, 3, 1, 2), (frames * channels, height, width)),
        ]
        apart = [
            StackLayout(whole, (0, 1, 2, 3), whole),
            StackLayout(whole, (0, 3, 1, 2), (frames, channels, height, width)),
        ]
    return joined + apart if stack else joined
