"""The command line that has bubblewrap confine a bot, and util-linux cap what it may take."""

import os
import platform
import re
import secrets
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from racesim.drivers.process.child import Launch
from racesim.jit import kernel_cache
from racesim.support.errors import InputError
from racesim.support.files import PACKAGE

HOME, SCRATCH = Path("/bot"), "/tmp"  # as a confined bot sees its own files, and where it may write
MOST_MEMORY, MOST_SCRATCH = 1 << 30, 100 << 20  # bytes: for each of its processes, and in all
MOST_TASKS = 64  # processes and threads
SPARE_USERS = range(2_000_000_000, 2_100_000_000)  # numbers that belong to no one
OWN_TASK_COUNT = (5, 14)  # the first Linux that does not count the user's other processes too
PROBE_TIME = 20  # s
SYSTEM = ("/", "/usr", "/usr/local")
RUNTIME_PARTS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "conf", "pyvenv.cfg")
SYSTEM_FILES = ("usr/share", "etc/alternatives", "etc/ld.so.*", "etc/java*", "etc/ssl/openssl.cnf")


class Means(NamedTuple):
    changes_user: bool
    """Linux does not cap root's processes, so root's bots each run as a user of their own."""
    caps_scratch: bool
    """Bubblewrap cannot before 0.7, or if it is setuid."""


@cache
def why_not_confined() -> str:
    """Empty where bubblewrap works."""
    if sys.platform != "linux":
        return "bubblewrap runs only on Linux"
    for tool in ("bwrap", "prlimit"):
        if not shutil.which(tool):
            return f"{'bubblewrap' if tool == 'bwrap' else tool} is not installed"
    return _probe(_means())


@cache
def _means() -> Means:
    """The most that works here."""
    users = (True, False) if sys.platform == "linux" and os.getuid() == 0 else (False,)
    choices = [Means(*each) for each in product(users, (True, False))]
    return next((each for each in choices if not _probe(each)), choices[-1])


@cache
def _probe(means: Means) -> str:
    command = _command([sys.executable, "-c", "import racesim"], [], [], means)
    try:
        done = subprocess.run(command, env=_variables(), capture_output=True, timeout=PROBE_TIME)
    except subprocess.TimeoutExpired:  # a busy machine is no reason to race unconfined
        raise InputError(f"bubblewrap did not start within {PROBE_TIME} s; try again") from None
    except OSError as error:
        return f"bubblewrap does not work here: {error}"
    cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return f"bubblewrap does not work here: {cause}" if done.returncode else ""


def confined(
    command: Sequence[str], files: Path, private: Iterable[Path], is_build: bool = False
) -> Launch:
    """It sees `files` as `HOME`, and may change them only in a build.

    `private` folders stay hidden even if they lie among those of a runtime.
    """
    mounts = ["--bind" if is_build else "--ro-bind", str(files), str(HOME), "--chdir", str(HOME)]
    return Launch(_command(command, mounts, private, _means()), None, _variables())


def _command(
    command: Sequence[str], mounts: list[str], private: Iterable[Path], means: Means
) -> list[str]:
    words = [shutil.which("bwrap") or "bwrap", "--die-with-parent", "--new-session"]
    words += ["--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts"]
    words += ["--unshare-cgroup-try", "--hostname", "racesim", "--cap-drop", "ALL"]
    words += ["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"]
    words += ["--size", str(MOST_SCRATCH)] * means.caps_scratch
    words += ["--perms", "1777", "--tmpfs", SCRATCH]
    shown = sorted({path for path in _runtime_of(command[0]) if path.exists()})
    for path in shown:
        words += ["--perms", "0755", "--dir", str(path.parent), "--ro-bind", str(path), str(path)]
    for folder in private:
        if any(folder.is_relative_to(path) for path in shown) and not _holds(folder, shown):
            words += ["--tmpfs", str(folder), "--remount-ro", str(folder)]
    words += [*mounts, "--remount-ro", "/"]
    if means.changes_user:
        user = secrets.choice(SPARE_USERS)
        words += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--"]
        words += [
            "setpriv",
            f"--reuid={user}",
            f"--regid={user}",
            "--clear-groups",
            "--inh-caps=-all",
        ]
    else:
        words += ["--unshare-user", "--"]
    linux = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))
    tasks = [f"--nproc={MOST_TASKS}"] * (means.changes_user or linux >= OWN_TASK_COUNT)
    limits = [f"--data={MOST_MEMORY}", f"--fsize={MOST_SCRATCH}", "--core=0", *tasks]
    return [*words, "prlimit", *limits, "--", *command]


def _holds(folder: Path, paths: list[Path]) -> bool:
    return any(path.is_relative_to(folder) for path in paths)


def _runtime_of(program: str) -> Iterator[Path]:
    """The system's programs and libraries, Python with racesim, and one more program's own."""
    prefixes = [*SYSTEM, sys.prefix, sys.base_prefix]
    # Only a program on the PATH: a bot could name a path among another's files.
    if Path(program).name == program and (found := shutil.which(program)):
        prefixes += [str(each.parent.parent) for each in (Path(found), Path(found).resolve())]
    yield from (Path(prefix, part) for prefix in prefixes for part in RUNTIME_PARTS)
    yield from (path for pattern in SYSTEM_FILES for path in Path("/").glob(pattern))
    yield from (PACKAGE, kernel_cache.ROOT, *map(Path, _libraries()))


def _libraries() -> list[str]:
    own = [*site.getsitepackages(), site.getusersitepackages()]
    return [each for each in sys.path if each in own or each.endswith("site-packages")]


def _variables() -> dict[str, str]:
    """None of the user's own, which may hold secrets."""
    kept = {name: value for name, value in os.environ.items() if name.startswith("NUMBA_")}
    return kept | {
        "PATH": os.pathsep.join([os.environ.get("PATH", ""), "/usr/bin", "/bin"]),
        "HOME": SCRATCH,
        "TMPDIR": SCRATCH,
        "LANG": "C.UTF-8",
        "PYTHONPATH": os.pathsep.join([str(PACKAGE.parent), *_libraries()]),
        "NUMBA_CACHE_DIR": str(kernel_cache.ROOT),
    }
