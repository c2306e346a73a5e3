"""racesim's commands, in this process or in a new one."""

import json
import os
import pickle
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from racesim.cli import main
from racesim.drivers.outside.process.confinement import find_hindrance

ROOT = Path(__file__).parents[2]
SHORT = ["--seed", "7", "--length", "1000", "--laps", "1"]
TINY = ["--seed", "7", "--style", "indoor", "--length", "60", "--laps", "1"]  # for many races
NO_DISPLAY = {"SDL_VIDEODRIVER": "", "DISPLAY": "", "WAYLAND_DISPLAY": ""}
PATIENCE = 120  # s
HINDRANCE = find_hindrance()
TRUST = ["--trust"] if HINDRANCE else []  # for a new process, in which no one can be asked
needs_bubblewrap = pytest.mark.skipif(bool(HINDRANCE), reason="bots cannot be confined here")


def as_json(capsys, *arguments):
    assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


UTF_8 = {"PYTHONIOENCODING": "utf-8"}  # on Windows, a pipe would have the locale's encoding


def start(*arguments, environment=None, **options):
    """A new Python process. An empty variable is taken out of its environment."""
    variables = {
        key: value for key, value in (os.environ | UTF_8 | (environment or {})).items() if value
    }
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    command = [sys.executable, *map(str, arguments)]
    return subprocess.Popen(command, env=variables, cwd=ROOT, encoding="utf-8", **options)


def finish(process):
    """Its status, and what it printed to each stream."""
    with process:
        try:
            out, err = process.communicate(timeout=PATIENCE)
        finally:
            process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def launch(*arguments, **options):
    return finish(start(*arguments, **options))


def start_interruptible(*arguments, **options):
    """A shell's background job, which a test run may be, would pass on its deafness to Ctrl-C."""
    listen = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    return start(*arguments, preexec_fn=listen, **options)


def wait_for(path, process):
    deadline = time.monotonic() + PATIENCE
    while not path.exists() and process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.01)


def full_disk(size):
    """Options for a process in which no file can grow past so many bytes."""
    import resource

    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def sent_to_a_worker(thing):
    """A copy, made as Ray makes one: its arrays lie in memory that cannot be written to."""
    buffers = []
    content = pickle.dumps(thing, protocol=5, buffer_callback=buffers.append)
    return pickle.loads(content, buffers=[bytes(each.raw()) for each in buffers])
