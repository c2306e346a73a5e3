"""A small process that outlives racesim by a moment, to end its bots even if it was killed.

It reads lines that say what to clear up, or no longer to, and acts when its input ends. It runs
as a script, on the standard library alone.
"""

import atexit
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from functools import cache
from typing import IO, Any

# So that a process and all that it starts can be ended together, and Ctrl-C is left to racesim
OWN_GROUP: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    OWN_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}

Leftover = int | str  # a process with a group of its own, or a folder


def entrust(leftover: Leftover, is_there: bool = True) -> None:
    with suppress(OSError, ValueError):  # the reaper has gone, or this program is ending
        _reaper().write(json.dumps([leftover, is_there]).encode() + b"\n")


def end_group(leader: int) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True)
        else:
            os.killpg(leader, signal.SIGKILL)


@cache
def _reaper() -> IO[bytes]:
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-I", "-S", __file__]
    reaper = subprocess.Popen(
        command, 0, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, **OWN_GROUP
    )
    atexit.register(reaper.communicate)
    assert reaper.stdin
    return reaper.stdin


def _reap() -> None:
    leftovers = dict(map(json.loads, sys.stdin.buffer))
    there = [leftover for leftover, is_there in leftovers.items() if is_there]
    for leader in (each for each in there if isinstance(each, int)):
        end_group(leader)
    for folder in (each for each in there if isinstance(each, str)):
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _reap()
