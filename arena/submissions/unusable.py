"""This module tells an author why the kind of file that they handed in cannot play."""

import contextlib
import html
import re
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from arena.submissions import courses
from arena.text import decode

DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".pptx", ".html", ".htm", ".mp4")
_WRONG_ENDINGS = (".txt", ".text", ".json", "", *DOCUMENTS)
_ADVICE = {
    (".7z", ".rar", ".gz", ".sit", ".zipx", ".tar.zst", ".tzst", ".tar.lz", ".tar.lzma"): (
        "is a kind of archive that cannot be opened. Hand in a zip"
    ),
    (".js", ".ts", ".java", ".jar", ".c", ".cpp", ".rs", ".go", ".cs", ".exe"): (
        "is a program, so it needs a folder or a zip, with a bot.yaml that says how to start it"
    ),
    (".pyc",): "is compiled Python. Hand in the .py file that you wrote",
}
_EXTRA_ENDING = re.compile(r"(.+\.(?:py|ipynb))(?:[- ]?\(?\d+\)?)?(\.\w+)", re.I)
_BOT = re.compile(r"class\s+\w+\s*\([\w.]*Bot\)|def\s+arena_bots\b")
_MOST_BYTES, _MOST_FILES = 2 << 20, 50


def _visible_text(path: Path) -> str:
    """Return the start of a text file, a web page or a Word document, without its markup."""
    with contextlib.suppress(
        OSError, KeyError, RuntimeError, zipfile.BadZipFile, zlib.error, EOFError
    ):
        if path.suffix.lower() == ".docx":
            with zipfile.ZipFile(path) as document:
                member = document.getinfo("word/document.xml")
                is_bounded = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
                data = document.open(member).read(_MOST_BYTES) if is_bounded else b""
        else:
            with path.open("rb") as file:
                data = file.read(_MOST_BYTES)
        return html.unescape(re.sub(r"<[^<>]*>", "", decode(data) or ""))
    return ""


def _authors_name(path: Path) -> str:
    """Return a file's name without what a course system put before it."""
    owner = courses.parse(path.name)
    return (owner and owner.file) or path.name


def _for_document(path: Path) -> str:
    kind = "web page" if path.suffix.lower() in (".html", ".htm") else "document"
    return (
        f"{_authors_name(path)} is a {kind}, which Arena cannot run. Hand in the .py or .ipynb "
        "file itself, as your code editor or Jupyter saves it."
    )


def why_unusable(path: Path) -> str | None:
    """Return why a file that was meant as a submission cannot be one, or None for other files."""
    name, ending = _authors_name(path), path.suffix.lower()
    for endings, advice in _ADVICE.items():
        if name.lower().endswith(endings):
            return f"{name} {advice}."
    if ending not in _WRONG_ENDINGS:
        return None
    doubled, stem = _EXTRA_ENDING.fullmatch(name), Path(name).stem
    text = _visible_text(path) if path.is_file() and not doubled else ""
    if not (doubled or _BOT.search(text) or (stem.lower() == "bot" and ending in DOCUMENTS)):
        return None
    if ending in DOCUMENTS:
        return _for_document(path)
    right = doubled[1] if doubled else stem + (".ipynb" if '"cell_type"' in text else ".py")
    return (
        f"{name} is a text file. Rename it to {right}. If you cannot see the end of its name, "
        "have your file manager show file name extensions."
    )


def without_extra_ending(path: Path) -> Path:
    """Return ada.py for ada.py.txt, and any other path as it is."""
    doubled = _EXTRA_ENDING.fullmatch(path.name)
    return path.with_name(doubled[1]) if doubled and doubled[2].lower() in _WRONG_ENDINGS else path


def why_no_submission(path: Path) -> str:
    """Return why a file that is neither code nor an archive cannot play."""
    if cause := why_unusable(path):
        return cause
    if path.suffix.lower() in DOCUMENTS:
        return _for_document(path)
    return (
        f"{_authors_name(path)} is not a .py file, notebook, folder or archive. "
        "Hand in the file with your bot's code."
    )


def advice_on(paths: Sequence[Path]) -> str | None:
    """Return what to do about the likeliest attempt among some files, none of which is a bot."""
    attempts = filter(None, map(why_unusable, paths[:_MOST_FILES]))
    documents = (_for_document(path) for path in paths if path.suffix.lower() in DOCUMENTS)
    return next(attempts, None) or next(documents, None)
