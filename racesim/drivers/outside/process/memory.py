"""The memory that a process and its descendants really use, as Linux counts it.

A resource limit would count what is only reserved, of which Java and Node take gigabytes.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

PROCESSES = Path("/proc")
# Neither counts mapped files, such as libraries. The second shares out what processes have in
# common, and takes a thousand times as long to read.
RESIDENT = re.compile(rb"^(?:RssAnon|RssShmem|VmSwap):\s*(\d+) kB", re.MULTILINE)
PROPORTIONAL = re.compile(rb"^(?:Pss_Anon|Pss_Shmem|SwapPss):\s*(\d+) kB", re.MULTILINE)


def uses_more_than(leader: int, limit: int) -> bool:
    """The limit is in bytes."""
    family = list(_threads_of_family(PROCESSES / str(leader)))
    if sum(map(_resident, family)) <= limit:
        return False
    return (
        sum(_read(each / "smaps_rollup", PROPORTIONAL) or _resident(each) for each in family)
        > limit
    )


def _threads_of_family(process: Path) -> Iterator[Path]:
    """One thread of each process: its last, since the first may have ended before the others."""
    with suppress(OSError):  # it has just ended
        threads = list((process / "task").iterdir())
        yield from threads[-1:]
        for thread in threads:
            for child in (thread / "children").read_bytes().split():
                yield from _threads_of_family(PROCESSES / child.decode())


def _resident(thread: Path) -> int:
    return _read(thread / "status", RESIDENT)


def _read(file: Path, figures: re.Pattern[bytes]) -> int:
    try:
        return 1024 * sum(map(int, figures.findall(file.read_bytes())))
    except OSError:
        return 0
