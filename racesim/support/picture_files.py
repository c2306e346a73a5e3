"""Pictures that say what they are, so that one replaces only another of its kind."""

from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from racesim.support.writing import atomic_write, require_own_kind

PictureKind = Literal["picture of a track", "screenshot", "clip", "chart"]


def write_picture(path: Path, picture: Image.Image, kind: PictureKind, **options: Any) -> None:
    """As PNG or GIF, whichever the name ends in. Each takes its own of the two marks."""
    text = PngInfo()
    text.add_text("Comment", _mark(kind))
    with atomic_write(path) as file:
        picture.save(file, path.suffix[1:], pnginfo=text, comment=_mark(kind), **options)


def require_picture_of_kind(path: Path, kind: PictureKind, overwrite: bool) -> None:
    def is_own(path: Path) -> bool:
        with suppress(Exception), Image.open(path) as picture:  # a damaged one can raise anything
            marks = picture.info.get("Comment"), picture.info.get("comment", b"").decode()
            return _mark(kind) in marks
        return False

    require_own_kind(path, is_own, kind, overwrite)


def _mark(kind: PictureKind) -> str:
    return f"racesim {kind}"
