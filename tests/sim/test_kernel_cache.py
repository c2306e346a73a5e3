"""Whatever state the cache folder is in, kernels run."""

import os
import sys
from typing import NamedTuple

import numpy as np
import pytest

from racesim.drivers.built_in.ace import driver as ace
from racesim.jit import fingerprint
from racesim.jit.compiled import PARTS, by_reference, entry_point, kernel
from racesim.race.advance import advance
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


@pytest.mark.parametrize("damage", [lambda _: b"", lambda old: old[:500] + bytes(512) + old[1012:]])
def test_a_damaged_file_is_made_again(tmp_path, damage):
    run_kernel(tmp_path)
    (path,) = tmp_path.iterdir()
    path.write_bytes(damaged := damage(path.read_bytes()))
    assert run_kernel(tmp_path) == ""
    assert path.read_bytes() != damaged


def test_what_has_long_been_unused_is_pruned_and_other_programs_files_are_not(tmp_path):
    old, recent, foreign = (
        tmp_path / name for name in (f"racesim.a-{'0' * 16}", f"racesim.b-{'0' * 16}", "0" * 16)
    )
    for path in (old, recent, foreign):
        path.touch()
    for path in (old, foreign):
        os.utime(path, (0, 0))
    run_kernel(tmp_path)
    assert [path.exists() for path in (old, recent, foreign)] == [False, True, True]


@pytest.mark.parametrize(
    ("renaming", "name"),
    [
        ("del codegen.CPUCodeLibrary._optimize_functions", "_optimize_functions"),
        ("del compiler.CompilerBase.compile_extra", "compile_extra"),
        ("compiler.WithLifting._name = 'lifting'", "with_lifting"),
    ],
)
def test_a_hook_or_a_pass_that_numba_has_renamed_is_named(tmp_path, renaming, name):
    program = f"from numba.core import codegen, compiler; {renaming}{PROGRAM}"
    done = launch("-c", program, environment={"NUMBA_CACHE_DIR": str(tmp_path)})
    assert f"which has no {name}." in done.stderr


@by_reference
class Shelf(NamedTuple):
    place: int
    items: np.ndarray


@kernel
def next_shelf(shelf):
    return Shelf(shelf.place + 1, shelf.items)


def test_a_tuple_that_is_passed_by_reference_cannot_outlive_its_kernel():
    shelf = Shelf(1, np.array([4.0, 5.0, 6.0]))
    assert entry_point(lambda shelf: shelf.items[shelf.place])(shelf) == 5
    with pytest.raises(TypeError, match="must be @pasted"):
        entry_point(lambda shelf: next_shelf(shelf).place)(shelf)


def test_a_start_that_compiles_two_batches_says_so_once(tmp_path):
    program = """
from racesim.jit import compiled, workshop
from racesim.sim.maths import norm
workshop.LEAST_BATCH, workshop.MOST_HELPERS = 1, 0
for example in (1j, 1.0):
    compiled.specialized(compiled.entry_point(norm), example)
"""
    done = launch("-c", program, environment={"NUMBA_CACHE_DIR": str(tmp_path)})
    assert (done.stderr.count("Compiling"), len(list(tmp_path.iterdir()))) == (1, 2)


def test_an_edit_to_one_driver_outdates_only_its_own_code(monkeypatch):
    def digests():
        return {each: fingerprint.trace(each)[0] for each in (*PARTS, advance.py_func)}

    before = digests()
    monkeypatch.setattr(ace, "STEEPEST_RETURN", 0.123)
    assert [each for each, digest in digests().items() if digest != before[each]] == [ace.Ace.drive]


@pytest.mark.parametrize(
    ("program", "drivers"),
    [
        ("racesim.Race('oval', ['torcs'])", "['torcs']"),
        ("gymnasium.make('racesim/Race-v1', track='oval').reset()", "[]"),
    ],
)
def test_only_the_drivers_that_race_are_compiled(program, drivers):
    listing = "print([name for name, each in BUILT_IN.items() if PARTS[each.drive].value])"
    imports = (
        "import gymnasium, racesim.envs; from racesim.drivers.built_in.catalog import BUILT_IN"
    )
    done = launch("-c", f"{imports}; from racesim.jit.compiled import PARTS; {program}; {listing}")
    assert done.stdout == f"{drivers}\n"


def test_help_imports_nothing_slow():
    program = "import sys; from racesim.cli import main; main(['--help']); print(*sys.modules)"
    done = launch("-c", program)
    assert "--tire-wear" in done.stdout
    assert not {"numpy", "numba", "pygame"} & {*done.stdout.split()}
