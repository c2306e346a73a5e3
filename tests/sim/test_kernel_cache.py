"""Whatever state the cache folder is in, kernels run."""

import sys

import pytest

from tests.support.commands import full_disk, launch

PROGRAM = """
from racesim.jit.compiled import entry_point
from racesim.sim.maths import norm
print(entry_point(norm)(3 + 4j))
"""


def run_kernel(cache, **options):
    done = launch("-c", PROGRAM, environment={"NUMBA_CACHE_DIR": str(cache)}, **options)
    assert done.stdout == "5.0\n"
    return done.stderr


def test_a_folder_that_cannot_be_made_is_named_with_the_cure(tmp_path):
    (tmp_path / "file").touch()
    said = run_kernel(tmp_path / "file" / "cache")
    assert (said.count(str(tmp_path)), "NUMBA_CACHE_DIR" in said) == (1, True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_in_the_first_compile_is_named_and_does_no_lasting_harm(tmp_path):
    assert str(tmp_path) in run_kernel(tmp_path, **full_disk(2000))
    assert run_kernel(tmp_path) == ""


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_emptied_files_are_made_again(tmp_path, pattern):
    run_kernel(tmp_path)
    for path in (paths := list(tmp_path.rglob(pattern))):
        path.write_bytes(b"")
    assert run_kernel(tmp_path) == ""
    assert {path.stat().st_size > 0 for path in paths} == {True}
