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

from racesim.drivers.outside.process.child import Launch
from racesim.drivers.outside.process.memory import uses_more_than
from racesim.drivers.outside.process.protocol import HOME
from racesim.jit import kernel_cache
from racesim.support.errors import HostError
from racesim.support.files import ASSETS, PACKAGE, SHIPPED_TRACKS

SCRATCH, SHARED_MEMORY = "/tmp", "/dev/shm"  # where it may write
MOST_MEMORY = 1 << 30  # bytes, for all of its processes
MOST_SCRATCH = 100 << 20  # bytes, in each of those two folders
MOST_TASKS = 64  # processes and threads
# Or Java would size its heap and its threads by the whole machine.
JAVA_OPTIONS = "-Xmx700m -XX:ActiveProcessorCount=1"
SPARE_USERS = range(2_000_000_000, 2_100_000_000)  # numbers that belong to no one
OWN_TASK_COUNT = (5, 14)  # the first Linux that does not count the user's other processes too
PROBE_TIME = 20  # s
SYSTEM = ("/", "/usr", "/usr/local")
RUNTIME_PARTS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "conf", "pyvenv.cfg")
SYSTEM_FILES = ("usr/share", "etc/alternatives", "etc/ld.so.*", "etc/java*", "etc/ssl/openssl.cnf")
APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")


class Means(NamedTuple):
    changes_user: bool
    """Linux does not cap root's processes, so root's bots each run as a user of their own."""
    caps_scratch: bool
    """Bubblewrap cannot before 0.7, or if it is setuid."""


class Hindrance(NamedTuple):
    """Why bots cannot be confined here."""

    cause: str
    remedy: str


def find_hindrance() -> Hindrance | None:
    """It tries afresh each time."""
    if sys.platform != "linux":
        return Hindrance(
            "bubblewrap runs only on Linux",
            "run racesim on Linux, such as in WSL 2, a virtual machine or GitHub Actions",
        )
    for tool, package in (("bwrap", "bubblewrap"), ("prlimit", "util-linux")):
        if not shutil.which(tool):
            return Hindrance(f"{package} is not installed", f"run: sudo apt install {package}")
    complaint = _probe(_means())
    return _explained(complaint) if complaint else None


def _explained(complaint: str) -> Hindrance:
    if "Unknown option" in complaint:
        return Hindrance("this bubblewrap is too old", "install version 0.5 or later")
    is_denied = re.search("not permitted|Permission denied|No permissions", complaint)
    if is_denied and APPARMOR.exists() and int(APPARMOR.read_bytes()):
        return Hindrance(
            "AppArmor forbids bubblewrap its namespaces, as it does from Ubuntu 24.04 on",
            f"run: sudo sysctl kernel.{APPARMOR.name}=0",
        )
    return Hindrance(
        f"bubblewrap does not work here ({complaint})",
        "it needs user namespaces: have them allowed, or leave the container that racesim is in",
    )


@cache
def _means() -> Means:
    """The most that works here."""
    users = (True, False) if sys.platform == "linux" and os.getuid() == 0 else (False,)
    choices = [Means(*each) for each in product(users, (True, False))]
    return next((each for each in choices if not _probe(each)), choices[-1])


def _probe(means: Means) -> str:
    """Empty if a confined Python finds racesim."""
    command = _command([sys.executable, "-c", "import racesim"], [], [], means)
    try:
        done = subprocess.run(command, env=_variables(), capture_output=True, timeout=PROBE_TIME)
    except subprocess.TimeoutExpired:  # a busy machine is no reason to race unconfined
        raise HostError(f"bubblewrap did not start within {PROBE_TIME} s") from None
    except OSError as error:
        return str(error)
    last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return (last_line or f"status {done.returncode}") if done.returncode else ""


def confined(
    command: Sequence[str], files: Path, private: Iterable[Path], is_build: bool = False
) -> Launch:
    """It sees `files` as `HOME`, and may change them only in a build.

    `private` folders stay hidden even if they lie among those of a runtime.
    """
    mounts = ["--bind" if is_build else "--ro-bind", str(files), str(HOME), "--chdir", str(HOME)]
    words = _command(command, mounts, private, _means())
    return Launch(words, None, _variables(), (_check_memory,))


def _check_memory(process: int) -> str:
    is_over = uses_more_than(process, MOST_MEMORY)
    return f"it used over {MOST_MEMORY >> 30} GB of memory" if is_over else ""


def _command(
    command: Sequence[str], mounts: list[str], private: Iterable[Path], means: Means
) -> list[str]:
    words = [shutil.which("bwrap") or "bwrap", "--die-with-parent", "--new-session"]
    words += ["--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts"]
    words += ["--unshare-cgroup-try", "--hostname", "racesim", "--cap-drop", "ALL"]
    words += ["--proc", "/proc", "--dev", "/dev"]
    for folder in (SCRATCH, SHARED_MEMORY):
        if means.caps_scratch:
            words += ["--size", str(MOST_SCRATCH)]
        words += ["--perms", "1777", "--tmpfs", folder]
    words += _showing([path for path in _runtime_of(command[0]) if path.exists()], private)
    words += [*mounts, "--remount-ro", "/dev", "--remount-ro", "/"]
    if means.changes_user:
        user = secrets.choice(SPARE_USERS)
        words += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--", "setpriv"]
        words += [f"--reuid={user}", f"--regid={user}", "--clear-groups", "--inh-caps=-all"]
    else:
        words += ["--unshare-user", "--"]
    words += ["prlimit", f"--fsize={MOST_SCRATCH}", "--core=0"]
    linux = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))
    if means.changes_user or linux >= OWN_TASK_COUNT:
        words += [f"--nproc={MOST_TASKS}"]
    return [*words, "--", *command]


def _showing(paths: list[Path], private: Iterable[Path]) -> Iterator[str]:
    """Each where it really is, with the links that lead there."""

    def is_shown(path: Path) -> bool:
        return not shown.isdisjoint(path.parents)

    shown = {path.resolve() for path in paths}
    links = {link for path in paths for link in _links_on_way(path)}
    for path in sorted(each for each in shown | links if not is_shown(each)):
        yield from ("--perms", "0755", "--dir", str(path.parent))
        if path in links:
            yield from ("--symlink", str(path.readlink()), str(path))
        else:
            yield from ("--ro-bind", str(path), str(path))
    for folder in private:
        if is_shown(folder) and not any(path.is_relative_to(folder) for path in shown):
            yield from ("--tmpfs", str(folder), "--remount-ro", str(folder))


def _links_on_way(path: Path) -> Iterator[Path]:
    for step in (path, *path.parents):
        if step.is_symlink():
            link = step.parent.resolve() / step.name
            yield link
            yield from _links_on_way(link.parent / link.readlink())


def _runtime_of(program: str) -> Iterator[Path]:
    """The system's programs and libraries, Python with racesim, and one more program's own."""
    prefixes = [*SYSTEM, sys.prefix, sys.base_prefix]
    # Only a program on the PATH: a bot could name a path among another's files.
    if Path(program).name == program and (found := shutil.which(program)):
        prefixes += [str(each.parent.parent) for each in (Path(found), Path(found).resolve())]
    yield from (Path(prefix, part) for prefix in prefixes for part in RUNTIME_PARTS)
    yield from (path for pattern in SYSTEM_FILES for path in Path("/").glob(pattern))
    yield from (Path(sys.executable), *map(Path, _libraries()))
    yield from (PACKAGE, ASSETS, SHIPPED_TRACKS, kernel_cache.ROOT)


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
        "JAVA_TOOL_OPTIONS": JAVA_OPTIONS,
    }
