"""This module unpacks strangers' zip and tar files. It checks all before it writes anything."""

import bz2
import contextlib
import gzip
import lzma
import re
import shutil
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from arena.submissions import files
from arena.submissions.errors import LoadError
from arena.system import disks
from arena.text import shorten

SUFFIXES = (".zip", ".tar.gz", ".tgz", ".tar", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
_CHECKPOINTS = (".pth.tar", ".pt.tar", ".ckpt.tar")
"""PyTorch's users give these endings to saved models, which are data whatever lies beside them."""
MOST_MEMBERS, MOST_GIGABYTES, DEEPEST = 400_000, 4, 40
"""These limits hold for a whole archive, with the environments and caches that stay packed."""
_TOO_LARGE = f"an archive may hold up to {MOST_MEMBERS:,} files and {MOST_GIGABYTES} GB"
_CHUNK = 1 << 20
_DECOMPRESSORS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_OTHER_FORMATS = {b"7z\xbc\xaf": "7z", b"Rar!": "RAR", b"\x28\xb5\x2f\xfd": "Zstandard"}
_ZIP_HEADER_BYTES = 30
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, ValueError, NotImplementedError, RecursionError),
)
Parts = tuple[str, ...]


class _RefusalError(Exception):
    pass


class PackedFile(NamedTuple):
    """A PackedFile is a file in an archive or, if it has a `link`, a link."""

    parts: Parts
    size: int
    executable: bool
    open: Callable[[], IO[bytes] | None]
    link: str | None = None


def stem(name: str) -> str | None:
    """Return an archive's name without its ending, or None for any other file's name."""
    if name.lower().endswith(_CHECKPOINTS):
        return None
    return next((name[: -len(end)] for end in SUFFIXES if name.lower().endswith(end)), None)


def _parts(name: str) -> Parts:
    name = unicodedata.normalize("NFC", name).replace("\\", "/")
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    if name.startswith("/") or ".." in parts or any(re.match("[A-Za-z]:", part) for part in parts):
        raise _RefusalError(f'"{shorten(name, 100)}" would be unpacked outside its folder')
    if len(parts) > DEEPEST:
        raise _RefusalError(f"its folders are nested more than {DEEPEST} deep")
    return parts


def _zip_name(info: zipfile.ZipInfo) -> str:
    """Return a member's name. macOS writes names in UTF-8 without setting the flag for that."""
    with contextlib.suppress(UnicodeError):
        if not info.flag_bits & 0x800:
            return info.filename.encode("cp437").decode()
    return info.filename


def _zip_members(archive: zipfile.ZipFile) -> Iterator[PackedFile]:
    for info in archive.infolist():
        name, mode = _zip_name(info), info.external_attr >> 16
        parts = _parts(name)
        if name.endswith(("/", "\\")):
            continue
        if info.flag_bits & 1:
            raise _RefusalError("it needs a password. Pack it again without one")
        # Python unpacks the other methods without regard to the size that the archive declares.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise _RefusalError("it uses an unusual compression. Pack it again as an ordinary zip")
        link = None
        if stat.S_ISLNK(mode):
            with archive.open(info) as text:
                link = text.read(4096).decode(errors="replace")
        yield PackedFile(
            parts, info.file_size, bool(mode & 0o100), partial(archive.open, info), link
        )


class _SmallReads:
    """_SmallReads refuses large reads, because tarfile reads a header of any length whole."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.seek, self.tell = stream.seek, stream.tell

    def read(self, size: int) -> bytes:
        if not 0 <= size <= 2 * _CHUNK:
            raise _RefusalError("it has a header of more than 2 MB")
        return self._stream.read(size)


def _tar_members(archive: tarfile.TarFile) -> Iterator[PackedFile]:
    for number, info in enumerate(archive):
        parts = _parts(info.name)
        # Going on to the next header means unpacking this member, so the check comes first.
        if info.size > files.MOST_MEGABYTES << 20 and "site-packages" not in parts:
            raise _RefusalError(files.TOO_LARGE)
        if number > MOST_MEMBERS or info.offset_data + info.size > MOST_GIGABYTES << 30:
            raise _RefusalError(_TOO_LARGE)
        opener = partial(archive.extractfile, info)
        if info.isfile():
            yield PackedFile(parts, info.size, bool(info.mode & 0o100), opener)
        elif info.issym():
            yield PackedFile(parts, 0, False, opener, info.linkname)
        elif info.islnk():
            yield PackedFile(parts, 0, False, opener, "../" * (len(parts) - 1) + info.linkname)


def _is_tar_header(block: bytes) -> bool:
    try:
        tarfile.TarInfo.frombuf(block, "utf-8", "surrogateescape")
    except tarfile.HeaderError:
        return False
    return True


@contextlib.contextmanager
def _opened_tar(stream: IO[bytes]) -> Iterator[list[PackedFile]]:
    guarded: Any = _SmallReads(stream)
    with stream, tarfile.open(fileobj=guarded, mode="r:") as tar:
        members = list(_tar_members(tar))
        # tarfile takes a damaged header for the end, which would leave half a submission.
        stream.seek(tar.offset)
        if any(stream.read(tarfile.BLOCKSIZE)):
            raise tarfile.ReadError("it is damaged or cut short")
        yield members


@contextlib.contextmanager
def _opened_zip(path: Path, is_script: bool) -> Iterator[list[PackedFile]]:
    """Open a zip that fills the file, or that follows a script's first line.

    zipfile searches from the end. In a damaged archive it would find a member that is itself a
    zip, as .npz, .pt, .jar and .docx files are.
    """
    with zipfile.ZipFile(path) as archive:
        start = min((info.header_offset for info in archive.infolist()), default=0)
        if start >= _ZIP_HEADER_BYTES and not is_script:
            raise zipfile.BadZipFile("it is damaged or cut short")
        yield list(_zip_members(archive))


def _members(path: Path) -> contextlib.AbstractContextManager[list[PackedFile]]:
    """Open an archive as what its first bytes show it to be, whatever its name says."""
    with path.open("rb") as file:
        start = file.read(tarfile.BLOCKSIZE)
    # A tar begins with a member's name, which may look like any format's mark.
    if _is_tar_header(start) or start == bytes(tarfile.BLOCKSIZE):
        return _opened_tar(path.open("rb"))
    for mark, decompress in _DECOMPRESSORS.items():
        if start.startswith(mark):
            return _opened_tar(decompress(path))
    for mark, kind in _OTHER_FORMATS.items():
        if start.startswith(mark):
            raise _RefusalError(f"it is a {kind} archive, which cannot be opened. Hand in a zip")
    if not zipfile.is_zipfile(path):
        raise zipfile.BadZipFile("it is neither a whole zip nor a tar")
    return _opened_zip(path, is_script=start.startswith(b"#!"))


def file_names(path: Path) -> list[str] | None:
    """Return the names of the files in an archive, or None if it cannot be opened."""
    try:
        with _members(path) as members:
            return [member.parts[-1] for member in _wanted(members)]
    except (_RefusalError, *_DAMAGE):
        return None


def _wanted(members: list[PackedFile]) -> list[PackedFile]:
    """Return the members without caches, virtual environments and editors' temporary files.

    Of several members with one name, the last counts.
    """
    environments = {
        member.parts[:depth]
        for member in members
        for depth, part in enumerate(member.parts)
        if depth and part in files.ENVIRONMENT_MARKS
    }
    programs = {m.parts[:-1] for m in members if m.parts and m.parts[-1].lower() in files.MANIFESTS}

    def is_wanted(parts: Parts) -> bool:
        in_program = False
        for depth, part in enumerate(parts):
            in_program |= parts[:depth] in programs
            if part in files.CACHES or files.is_litter(part) or parts[:depth] in environments:
                return False
            if part == "node_modules" and not in_program:
                return False
        return bool(parts)

    return list({member.parts: member for member in members if is_wanted(member.parts)}.values())


def _link_target(member: PackedFile) -> Parts:
    parts = list(member.parts[:-1])
    text = (member.link or "").replace("\\", "/")
    for part in text.split("/"):
        if text.startswith("/") or (part == ".." and not parts):
            name = shorten("/".join(member.parts), 100)
            raise _RefusalError(f'"{name}" is a link that leaves it. Put a copy in its place')
        if part == "..":
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return tuple(parts)


def _oversized(members: list[PackedFile], depth: int) -> set[Parts]:
    """Return the folders and files at this depth that hold more than one submission may."""
    counts = Counter(member.parts[:depth] for member in members)
    sizes: Counter[Parts] = Counter()
    for member in members:
        sizes[member.parts[:depth]] += member.size
    most = files.MOST_MEGABYTES << 20
    return {top for top in counts if counts[top] > files.MOST_FILES or sizes[top] > most}


def _write(member: PackedFile, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    content = member.open()
    assert content is not None
    with content, path.open("wb") as out:
        start = content.read(4)
        out.write(start)
        shutil.copyfileobj(content, out, _CHUNK)
    # A zip from Windows has no run bits.
    path.chmod(0o700 if member.executable or start.startswith((b"#!", b"\x7fELF")) else 0o600)


def unpack(path: Path, target: Path, holds_many: Callable[[set[str]], bool]) -> list[Path]:
    """Unpack an archive into the new folder `target`, or raise LoadError.

    `holds_many` tells from the names at the archive's top whether it holds several submissions.
    Then the limits on size apply to each. Return the paths of those that are too large, which are
    left empty.
    """
    try:
        with _members(path) as listed:
            if len(listed) > MOST_MEMBERS:
                raise _RefusalError(_TOO_LARGE)
            members = _wanted(listed)
            links = {m.parts: _link_target(m) for m in members if m.link is not None}
            depth = 1
            while len({m.parts[:depth] for m in members}) == 1 and len(members[0].parts) > depth:
                depth += 1
            tops = {m.parts[depth - 1] for m in members if len(m.parts) >= depth}
            oversized = _oversized(members, depth if holds_many(tops) else 0)
            if () in oversized:
                raise _RefusalError(files.TOO_LARGE)
            members = [member for member in members if member.parts[:depth] not in oversized]
            if sum(member.size for member in members) > MOST_GIGABYTES << 30:
                raise _RefusalError(_TOO_LARGE)
            target.mkdir(parents=True)
            for member in members:
                if member.link is None:
                    _write(member, target.joinpath(*member.parts))
        for parts, to in links.items():
            link = target.joinpath(*parts)
            if not any(parts[:n] in links for n in range(len(parts))) and to not in links:
                link.parent.mkdir(parents=True, exist_ok=True)
                with contextlib.suppress(OSError):
                    link.symlink_to(target.joinpath(*to))
        for parts in oversized:
            target.joinpath(*parts).mkdir(parents=True, exist_ok=True)
    except _RefusalError as refusal:
        raise LoadError(f"{path.name}: is refused: {refusal}") from None
    except _DAMAGE as error:
        if isinstance(error, OSError):
            disks.rule_out_trouble(error, target.parent)
        cause = getattr(error, "strerror", None) or shorten(str(error), 100)
        raise LoadError(f"{path.name}: cannot be unpacked ({cause}). Pack it again") from None
    return [target.joinpath(*parts) for parts in oversized]
