"""XML without entities, which could name other files or grow without end."""

from collections.abc import Callable, Iterable
from xml.parsers import expat

from racesim.support.errors import InputError


def parse_xml(
    blocks: Iterable[str],
    start: Callable[[str, dict[str, str]], object],
    end: Callable[[str], object] | None = None,
    text: Callable[[str], object] | None = None,
) -> None:
    """Expat skips external entities unless given a way to fetch them; ElementTree fails on them."""

    def refuse_expansion(name: str, _is_parameter: bool, value: str | None, *_: object) -> None:
        if value is not None:
            raise InputError(f"the file defines the entity {name!r}; entities are never expanded")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.buffer_text = text, True
    parser.EntityDeclHandler = refuse_expansion
    try:
        for index, block in enumerate(blocks):
            parser.Parse(block if index else block.lstrip("\ufeff \t\r\n"))
        parser.Parse("", True)
    except expat.ExpatError as error:
        raise InputError(f"this is not well-formed XML: {error}") from error
