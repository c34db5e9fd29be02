"""This module checks uploads. It runs in a child, so that the server never unpacks one."""

import time
from pathlib import Path

from arena.authoring import finding_text
from arena.authoring.brief import HOME_CONFIG
from arena.authoring.examination import Examination
from arena.authoring.finding import Finding
from arena.config.file import ConfigFile
from arena.entries.naming import one_for_each_game
from arena.ladder.disk_space import check_disk_space
from arena.ladder.flaws import flaws_of, without_folder
from arena.ladder.uploaded import unpacked
from arena.session import Session
from arena.store.past import Past
from arena.store.people import Person
from arena.store.uploads import Upload, Uploads
from arena.store.verdicts import Verdict
from arena.system import this_system
from arena.system.child import send_note
from arena.text import shorten

GAMES = 40
"""An upload plays this many games against each bundled bot, as in `arena check`."""
ENOUGH_SECONDS, MOST_SECONDS = 45, 300
"""A check stops after ENOUGH_SECONDS if it has finished a game, and else after MOST_SECONDS."""
QUICK_THINKING_SECONDS, QUICK_CHECK_SECONDS = 3, 20
"""A bot is quick until it has thought for the first of these times, without its waits for a core,
or until its check has taken the second.
"""


def _first_cause(finding: Finding) -> str:
    return [*(fault.summary for fault in finding.faults), *finding.problems, ""][0]


class Checker:
    """A Checker sends a note whenever games of a quick bot have ended, to show that it gets on."""

    def __init__(self, file: ConfigFile, folder: Path) -> None:
        self._session = Session(file.isolating(), out=folder, workers=1)
        self._uploads = Uploads(folder)
        self._is_clean = True

    def check(self, upload: Upload, sender: Person) -> Verdict:
        """Return the verdict. Raise MachineError if the machine may be to blame for a failure."""
        try:
            return self._check(upload, sender)
        finally:
            self._session.workspace.keep_only(())

    def is_clean(self) -> bool:
        """Return False once a bot has failed in a game here, or a game may still be running."""
        return self._is_clean

    def _check(self, upload: Upload, sender: Person) -> Verdict:
        session, catalog = self._session, self._session.new_catalog(Past())
        catalog.take_roster([sender])
        content = self._uploads.content(upload.digest)
        bots = catalog.inspect(unpacked(upload.name, content, session.workspace, 0))
        words = ["arena", "check", upload.name, "--config", HOME_CONFIG]
        verdict, texts, causes = Verdict(True, ""), [], []
        for bot in one_for_each_game(bots):
            examination = Examination(bot, session, this_system().quote(words), GAMES)
            finding = self._examine(examination)
            texts.append(finding_text.as_text(finding))
            verdict.notes += [*finding.notes, *finding_text.about_games(finding)]
            verdict.scores += finding.scores
            if not finding.passed:
                causes.append(_first_cause(finding))
                problems = [without_folder(text, session.file) for text in finding.problems]
                verdict.flaws += flaws_of(bot, problems, finding.faults)
            verdict.seconds_a_game[bot.game] = examination.seconds_a_game
            verdict.fingerprint = bot.version.fingerprint if bot.version else ""
        verdict.text = shorten(without_folder("\n".join(texts).strip(), session.file), 200_000)
        if causes:
            check_disk_space(session.folder)
            verdict.passed = False
            verdict.summary = shorten(without_folder(causes[0], session.file), 200)
            return verdict
        verdict.imports = catalog.imports
        for fingerprint, built in catalog.builds.items():
            self._uploads.keep_build(fingerprint, built.files, built.path)
            verdict.builds.append(fingerprint)
        return verdict

    def _examine(self, examination: Examination) -> Finding:
        started, notes, games_noted = time.monotonic(), list[str](), 0

        def tick() -> None:
            nonlocal games_noted
            seconds, thought = time.monotonic() - started, examination.seconds_charged
            is_quick = thought < QUICK_THINKING_SECONDS and seconds < QUICK_CHECK_SECONDS
            if is_quick and examination.games_played > games_noted:
                send_note(games_noted := examination.games_played)
            if seconds > (ENOUGH_SECONDS if examination.games_played else MOST_SECONDS):
                notes[:] = [
                    f"The check was cut short after {seconds:.0f} s. A bot this slow waits longer "
                    "for its rating."
                ]
                for trial in examination.trials:
                    trial.finished = True

        examination.leave_out_slow_bots()
        self._session.play(examination.trials, tick)
        finding = examination.conclude()
        self._is_clean &= not finding.faults and all(one.is_complete for one in examination.trials)
        if finding.repeatable is False and len(finding.problems) == 1 and not finding.faults:
            finding.passed = True
            notes.append(f"It is admitted, but its games do not repeat. {finding.problems.pop()}")
        finding.notes += notes
        return finding

    def close(self) -> None:
        self._session.close()
