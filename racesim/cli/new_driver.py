"""`racesim new-driver`."""

from pathlib import Path

from racesim.cli import terminal
from racesim.support.errors import InputError
from racesim.support.files import ASSETS
from racesim.support.writing import make_folder, require_suffix, write_file


def new_driver(file: Path, /, *, overwrite: bool = False) -> None:
    """Write a short bot that already laps, for you to make faster.

    Parameters
    ----------
    file
        The Python file to make, such as my_bot.py.
    overwrite
        Replace the file if it exists.
    """
    require_suffix(file, ".py")
    if file.exists() and not overwrite:
        raise InputError(
            f"{file} exists already, and is left as it is: choose another name, or add --overwrite"
        )
    make_folder(file.parent)
    write_file(file, (ASSETS / "my_bot.py").read_bytes())
    name = f'"{file}"' if " " in str(file) else file
    terminal.print_line(f"Wrote {file}. Race it with: racesim --drivers {name} torcs")
