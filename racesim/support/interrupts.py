"""Ctrl-C and SIGTERM, put off until a moment at which stopping loses nothing."""

import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


class Terminated(KeyboardInterrupt):
    """SIGTERM, which unwinds the program as Ctrl-C does."""


def _interrupt(number: int, _: FrameType | None = None) -> None:
    raise Terminated if number == signal.SIGTERM else KeyboardInterrupt


USUAL_HANDLERS = (signal.SIG_DFL, signal.default_int_handler, _interrupt)

_pending: list[int] = []
_interruptible: set[CodeType] = set()


def interruptible(function: Function) -> Function:
    """Mark a function that may never return: a signal breaks into it, even while held."""
    _interruptible.add(function.__code__)
    return function


def _put_off(number: int, frame: FrameType | None) -> None:
    _pending[:] = [number]  # kept even if it is raised, for a bot may swallow the exception
    if any(each.f_code in _interruptible for each, _ in traceback.walk_stack(frame)):
        _interrupt(number)


@contextmanager
def _handled_by(handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    """A signal that the host program handles or ignores is left to it."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    earlier = {
        number: signal.signal(number, handler)
        for number in (signal.SIGINT, signal.SIGTERM)
        if on_main_thread and signal.getsignal(number) in USUAL_HANDLERS
    }
    try:
        yield
    finally:
        for number, usual in earlier.items():
            signal.signal(number, usual)


def unwinding() -> Any:
    """For the length of a `with` block, both signals raise a `KeyboardInterrupt`."""
    return _handled_by(_interrupt)


@contextmanager
def held() -> Iterator[None]:
    """Signals wait for a `check`, or for the end of the outermost such block."""
    try:
        with _handled_by(_put_off):
            yield
    except KeyboardInterrupt:
        _pending.clear()
        raise
    finally:
        if _put_off not in map(signal.getsignal, (signal.SIGINT, signal.SIGTERM)):
            check()


def check() -> None:
    """Stop here, if a signal is waiting."""
    if _pending and threading.current_thread() is threading.main_thread():
        _interrupt(_pending.pop())
