"""`racesim new-driver`."""

import json
from pathlib import Path
from typing import Literal

from racesim.cli import terminal
from racesim.support.errors import InputError
from racesim.support.files import ASSETS
from racesim.support.writing import make_folder, write_file

Language = Literal["python", "javascript", "java", "cpp", "ros2"]
STARTERS = ASSETS / "starters"
STARTER_NAME = b'name = "my bot"'


def new_driver(file: Path, /, *, language: Language = "python", overwrite: bool = False) -> None:
    """Write a short bot that already laps, for you to make faster.

    Parameters
    ----------
    file
        A Python file to make, such as my_bot.py; or a folder, for a bot in any language.
    language
        Of a bot in a folder. It needs node, a JDK or g++ to race. With ros2, the bot is
        a bridge to your own nodes.
    overwrite
        Replace files that exist.
    """
    if file.suffix.lower() == ".py" and language == "python":
        contents = {file: (STARTERS / "python/my_bot.py").read_bytes()}
    elif file.suffix and not file.is_dir():
        raise InputError(
            f"cannot write {file}: give a folder, or for Python a name that ends in .py"
        )
    else:
        name = f"name = {json.dumps(file.resolve().name, ensure_ascii=False)}".encode(
            errors="replace"
        )
        sources = (each for each in (STARTERS / language).iterdir() if each.is_file())
        contents = {
            file / each.name: each.read_bytes().replace(STARTER_NAME, name) for each in sources
        }
    for path in contents:
        if path.exists() and not overwrite:
            raise InputError(
                f"{path} exists already, and is left as it is: "
                "choose another name, or add --overwrite"
            )
    for path, content in contents.items():
        make_folder(path.parent)
        write_file(path, content)
    quoted = f'"{file}"' if " " in str(file) else file
    advice = f"Race it with: racesim --drivers {quoted} torcs"
    if language == "ros2":
        flags = f"--track sportshall --car f1tenth --physics dynamic --drivers {quoted}"
        advice = f"Start your nodes, and then, where ROS is sourced: racesim {flags}"
    terminal.print_line(f"Wrote {file}. {advice}")
