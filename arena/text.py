"""Reading people's files, and keeping strangers' text harmless."""

import re
from collections.abc import Iterable
from pathlib import Path

from arena.errors import InputError

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ENCODINGS = (*_UNICODE, "cp1252", "mac-roman")
_WEIGHTS = {"Windows-1252": 1.1}
"""A few names score about alike in Windows-1252 and Mac Roman, and the first is far more common."""
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NOT_IN_FILE_NAMES = re.compile(f'[<>:"/\\\\|?*]|{_UNPRINTABLE.pattern}')
_RESERVED_NAME = re.compile(r"|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def decode(data: bytes) -> str | None:
    """Return the text with plain line ends, or None if the data is not text.

    It may be in UTF-8, UTF-16, UTF-32, Windows-1252 or Mac Roman.
    """
    # Detection takes 0.14 s to start, which nearly every command would spend on its config.
    encoding = "ascii" if data.isascii() and b"\0" not in data else _likeliest_encoding(data)
    try:
        text = data.decode(encoding) if encoding else None
    except UnicodeDecodeError:  # the data is cut short, or belies its byte order mark
        return None
    if text is None or "\0" in text:
        return None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _likeliest_encoding(data: bytes) -> str | None:
    import chardet

    guesses = chardet.detect_all(
        data, ignore_threshold=True, max_bytes=len(data), include_encodings=_ENCODINGS
    )
    best = max(guesses, key=lambda one: one["confidence"] * _WEIGHTS.get(one["encoding"] or "", 1))
    return best["encoding"]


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
    """Return one line in which control characters are spelt out instead of obeyed."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def printable_lines(text: str) -> str:
    """Return printable text that keeps its line ends and tabs, so that code in it still runs."""
    return re.sub("[^\n\t]+", lambda found: printable(found[0]), text)


def shorten(text: str, most: int) -> str:
    """Return at most about `most` characters, all of which UTF-8 can hold."""
    cut = text if len(text) <= most else text[:most] + "..."
    return cut.encode(errors="backslashreplace").decode()


def count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def file_name(text: str) -> str:
    """Return the text as the name of one file, on any system."""
    name = _NOT_IN_FILE_NAMES.sub("_", text).encode()[:200].decode(errors="ignore").rstrip(" .")
    return f"_{name}" if _RESERVED_NAME.fullmatch(name) else name


def file_names(texts: Iterable[str]) -> list[str]:
    """Return a `file_name` for each text. All differ, even where letter case does not count."""
    names: dict[str, str] = {}
    for text in texts:
        name, number = file_name(text), 1
        while name.casefold() in names:
            number += 1
            name = f"{file_name(text)}-{number}"
        names[name.casefold()] = name
    return list(names.values())
