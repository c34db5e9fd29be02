"""Reading people's files, and keeping strangers' text harmless."""

import codecs
import re
from collections.abc import Iterable
from pathlib import Path

from arena.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NOT_IN_FILE_NAMES = re.compile(f'[<>:"/\\\\|?*]|{_UNPRINTABLE.pattern}')
_RESERVED_NAME = re.compile(r"|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def decode(data: bytes) -> str | None:
    """UTF-8, UTF-16 or Windows-1252, with plain line ends; None if it is not text."""
    encodings = [name for mark, name in _MARKS if data.startswith(mark)][:1]
    if not encodings and b"\0" in data[:2]:
        encodings = ["utf-16-le" if data[0] else "utf-16-be"]
    for encoding in encodings or ("utf-8", "cp1252"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return None


def read_text(path: Path, megabytes: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read((megabytes << 20) + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    if len(data) > megabytes << 20:
        raise InputError(f"{path}: is larger than {megabytes} MB, which is the limit.")
    text = decode(data)
    if text is None:
        raise InputError(f"{path}: is not a text file. Save it as UTF-8.")
    return text


def printable(text: str) -> str:
    """One line in which control characters are spelt out instead of obeyed."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def shorten(text: str, most: int) -> str:
    """At most about `most` characters, all of which UTF-8 can hold."""
    cut = text if len(text) <= most else text[:most] + "..."
    return cut.encode(errors="backslashreplace").decode()


def count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def file_name(text: str) -> str:
    """The text as the name of one file, on any system."""
    name = _NOT_IN_FILE_NAMES.sub("_", text).encode()[:200].decode(errors="ignore").rstrip(" .")
    return f"_{name}" if _RESERVED_NAME.fullmatch(name) else name


def file_names(texts: Iterable[str]) -> list[str]:
    """As `file_name`, and all different, even where letter case does not count."""
    names: dict[str, str] = {}
    for text in texts:
        name, number = file_name(text), 1
        while name.casefold() in names:
            number += 1
            name = f"{file_name(text)}-{number}"
        names[name.casefold()] = name
    return list(names.values())
