"""`arena forget` removes a person from every file of a run's folder and of its finals.

Each store is changed as a temporary copy, and then written out anew. So no free page and no log
keeps what was deleted, and an interruption leaves each store either as it was or finished.
"""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from arena.classroom.forgetting import consequences
from arena.classroom.forgetting.log_file import remove_from_log
from arena.classroom.forgetting.renaming import Renaming
from arena.classroom.forgetting.run_store import RunStore
from arena.classroom.forgetting.search import find_people
from arena.classroom.forgetting.traces import Traces
from arena.ladder import backup, finals
from arena.ladder.forgotten_uploads import UploadsStore
from arena.report import html
from arena.standings.tally import Tallies
from arena.store import LAST_RUN_FILE, REPORT_DIGEST_FILE, STORE_FILE, UPLOADS_FILE, database
from arena.store.lock import LOCK_FILE, BusyError, only_writer
from arena.store.reader import reading, store_in, stored_run
from arena.store.uploads import is_ladder
from arena.system import atomic
from arena.text import count, shorten

_LOG, _REPORT, _LINKS = "arena.log", "report.html", "links.csv"
_DRAFTS = ("arena.part", "ladder.part", "report.part", "links.part")
_NOTES = tuple(name + end for name in (LAST_RUN_FILE, REPORT_DIGEST_FILE) for end in ("", ".part"))
_KNOWN = {
    STORE_FILE,
    UPLOADS_FILE,
    LOCK_FILE,
    backup.MARK,
    _LOG,
    _REPORT,
    _LINKS,
    *_DRAFTS,
    *_NOTES,
}


class Forgetting:
    """A Forgetting has removed a person from copies of the stores. `carry_out` makes that final."""

    def __init__(self, folders: list[Path], text: str, exits: contextlib.ExitStack) -> None:
        self._folder, self._folders = folders[0], folders
        paths = [folder / STORE_FILE for folder in folders] + [self._folder / UPLOADS_FILE]
        self._copies = {
            path: exits.enter_context(database.opened(path, "copy"))
            for path in paths
            if path.is_file()
        }
        runs = [
            RunStore(db, path, run)
            for path, db in self._copies.items()
            if path.name == STORE_FILE and (run := stored_run(db, path))
        ]
        ladder = self._copies.get(paths[-1])
        self._uploads = ladder and UploadsStore(ladder, paths[-1])
        everybody = [one for store in runs for one in store.people()]
        everybody += self._uploads.people() if self._uploads else ()
        self._traces = traces = Traces(find_people(text, everybody, self._folder), everybody)
        self._renamings = {
            store.path: Renaming(store.path, store.run, store.entries, traces) for store in runs
        }
        lines = [
            line for store in runs for line in store.remove(traces, self._renamings[store.path])
        ]
        uploads = self._uploads.remove(traces) if self._uploads else None
        renamed = [(store.run, self._renamings[store.path]) for store in runs]
        self.what_goes = [
            *consequences.what_goes(traces, renamed, uploads, self._folder),
            *self._unfinished_finals(),
        ]
        """These sentences say what will be removed, and what that costs."""
        self._mentions = consequences.remaining_mentions(self._copies, traces)
        self.what_is_left = [
            *consequences.what_brings_them_back(renamed, lines, traces),
            *self._mentions,
            *(
                f'Their work was first uploaded under the name "{name}". Forget that name too.'
                for name in (self._uploads.earlier_names(traces) if self._uploads else ())
            ),
            *self._out_of_reach(),
        ]
        """These sentences say what the organiser has to remove."""

    def _unfinished_finals(self) -> Iterator[str]:
        for path, renaming in self._renamings.items():
            plays = any(entry.kind for entry in renaming.theirs)
            if plays and finals.is_final(path.parent) and not finals.is_finished(path.parent):
                yield (
                    f"The final in {path.parent} is unfinished, and cannot go on without their "
                    "code. Let it finish first, or play a new final from the organiser's page."
                )

    def _out_of_reach(self) -> Iterator[str]:
        yield (
            "Arena cannot reach copies: backups, feedback pages, grade files, exports, saved "
            "versions and published reports. Delete them, and make them again."
        )
        foreign = [
            str(path)
            for folder in self._folders
            for path in sorted(folder.iterdir())
            if path not in self._folders
            and path.name.removesuffix("-wal").removesuffix("-shm") not in _KNOWN
        ]
        if foreign:
            names = shorten(", ".join(foreign), 1000)
            yield f"These are not files of the run, so look through them yourself: {names}"

    def _empty_the_logs(self) -> None:
        """Move each store's write-ahead log into it, since it would spoil the new file."""
        for path in self._copies:
            with database.opened(path, "write", verify=False) as db:
                database.merge_log(db, path)
            if Path(f"{path}-wal").exists():
                raise BusyError(
                    f"{path}: another program has it open, so nobody was forgotten. "
                    "Close that program, and run the command again."
                )

    def carry_out(self) -> list[str]:
        """Replace the folder's files, and return sentences that say what was done.

        The stores in which the organiser's text finds the person are replaced last, so that the
        same command still finds them after an interruption.
        """
        self._empty_the_logs()
        links = self._folder / _LINKS
        old_links = links.read_text("utf-8", "replace") if links.is_file() else ""
        reports = [folder for folder in self._folders if (folder / _REPORT).is_file()]
        for folder in self._folders:
            renaming = self._renamings.get(folder / STORE_FILE)
            for name in (_REPORT, *_DRAFTS, *_NOTES, *([] if renaming else [_LOG])):
                (folder / name).unlink(missing_ok=True)
            if renaming and (folder / _LOG).is_file():
                remove_from_log(folder / _LOG, self._traces, renaming)
        if self._uploads:
            links.unlink(missing_ok=True)
        last = self._traces.found[0].store
        with contextlib.ExitStack() as exits:  # The draft that is made first is moved last.
            for path in sorted(self._copies, key=lambda path: path != last):
                draft = exits.enter_context(atomic.replacing(path))
                with database.explained(path):
                    self._copies[path].execute("VACUUM INTO ?", [str(draft)])
                database.remove_side_files(path)
        if self._uploads and old_links:
            with atomic.replacing(links) as draft:
                draft.write_bytes(
                    self._uploads.links_without_them(old_links, self._traces).encode()
                )
        for folder in reports:
            with reading(folder) as run:
                html.write_report(Tallies(run))
        rest = ", except in the other entrants' files named above" if self._mentions else ""
        done = [f"Forgotten in {self._folder}{rest}."]
        if reports:
            done.append(f"Wrote {count(len(reports), 'report')} again, without private details.")
        return done


@contextlib.contextmanager
def forgetting(run: Path, text: str) -> Iterator[Forgetting]:
    """Lock a run and its finals, and yield the Forgetting of the entrant whom the text names.

    A final stands for its whole ladder. Raise BusyError if any of them is being played or served.
    """
    folder = run if is_ladder(run) else store_in(run).parent
    if finals.is_reserved(folder):
        folder = folder.resolve().parent
    folders = [folder, *finals.with_a_store(folder).values()]
    with contextlib.ExitStack() as exits:
        try:
            for locked in folders:
                exits.enter_context(only_writer(locked))
        except BusyError:
            raise BusyError(
                f"{locked}: is being played or served, so nobody was forgotten. "
                "Stop `arena run` or `arena serve`, and run the command again."
            ) from None
        yield Forgetting(folders, text, exits)
