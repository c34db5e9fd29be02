"""This module puts the results of `arena check` into words."""

from collections.abc import Iterator
from textwrap import indent

from arena.authoring.finding import Finding
from arena.standings.formats.text import grid_as_text
from arena.standings.grids import Grid, duration
from arena.text import count, printable, printable_lines, shorten


def _indented(*lines: str) -> str:
    return indent("\n".join(filter(None, lines)), "  ")


def _failures(finding: Finding) -> Iterator[str]:
    """Yield what went wrong. Advice is not indented, so that its code can be pasted as it is."""
    yield from (_indented(printable(problem)) for problem in finding.problems)
    yield _indented(printable_lines(finding.traceback))
    yield printable_lines(finding.advice)
    for fault in finding.faults:
        yield _indented(
            printable(f"{count(fault.count, 'fault')} ({fault.kind}): {fault.summary}"),
            printable_lines(fault.traceback),
        )
        yield printable_lines(fault.advice)
        yield _indented(
            f"The position, with {fault.players} players and seat {fault.view['seat']} to move:",
            fault.position,
            printable(f"Legal moves: {', '.join(fault.legal_moves)}"),
            printable(f"Reproduce it: {fault.reproduce}"),
        )


def about_games(finding: Finding) -> Iterator[str]:
    """Yield a paragraph on the bot's games and its speed, if it has played any."""
    if finding.games:
        repeats = " The same seed gave the same moves." if finding.repeatable else ""
        bank = f", with a bank of {finding.bank_seconds:g} s a game" if finding.bank_seconds else ""
        yield (
            f"It played {count(finding.games, 'game')} with {', '.join(map(str, finding.players))} "
            f"players.{repeats}\nIts slowest move took {duration(finding.slowest_move * 1000)}, "
            f"and the limit is {finding.move_seconds:g} s{bank}."
        )


def _details(finding: Finding) -> Iterator[str]:
    yield from map(printable_lines, finding.notes)
    yield from about_games(finding)
    if finding.profile:
        rows = [
            [f"{hot.share:.0%}", f"{hot.file}:{hot.line}", hot.function, shorten(hot.source, 70)]
            for hot in finding.profile
        ]
        title = "These lines take the most time, including the library code that they call:"
        yield grid_as_text(Grid(title, ["Time", "Line", "In", "Source"], rows, 4))
    elif finding.profile is not None:
        yield "There is no profile, because the bot is too fast to measure or is not in Python."
    if finding.scores:
        rows = [
            [s.opponent, f"{s.share:.0%}", f"{s.low:.0%} to {s.high:.0%}", str(s.games)]
            for s in finding.scores
        ]
        yield grid_as_text(Grid("", ["Against", "Score", "95% interval", "Games"], rows, 1))


def _origin(finding: Finding) -> str:
    """Return the words that name the bot's submission, or "" if the bot's name does that."""
    is_named = finding.submission.casefold() == finding.bot.partition("/")[0].casefold()
    return "" if is_named else f" from {finding.submission}"


def as_text(finding: Finding) -> str:
    game = f" ({finding.game})" if finding.game else ""
    result = "PASS" if finding.passed else "FAIL"
    verdict = printable(f"{result}  {finding.bot}{game}{_origin(finding)}")
    blocks = [*_failures(finding), *map(_indented, _details(finding))]
    return "\n".join([verdict, *(f"{block}\n" for block in blocks if block)])


def summary(findings: list[Finding]) -> str:
    failed = [finding.bot + _origin(finding) for finding in findings if not finding.passed]
    names = printable(f" Failed: {', '.join(failed)}") if failed else ""
    return f"{len(findings) - len(failed)} of {len(findings)} bots pass.{names}"
