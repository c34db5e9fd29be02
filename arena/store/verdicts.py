"""A verdict is what a ladder keeps of an upload's check."""

import msgspec


class Flaw(msgspec.Struct, omit_defaults=True):
    """A Flaw is one reason why a bot failed, with all that its author needs to mend it."""

    cause: str
    kind: str = ""
    """This is the kind of a fault in a game. It is empty if the bot did not get that far."""
    games: int = 0
    file: str = ""
    line: int = 0
    excerpt: list[tuple[int, str]] = []
    """These are the author's lines around `line`, each with its number."""
    advice: str = ""
    traceback: str = ""
    position: str = ""
    legal_moves: list[str] = []
    reproduce: str = ""


class Score(msgspec.Struct):
    """A Score says how often a bot finished ahead of one opponent, with a 95% interval."""

    opponent: str
    games: int
    share: float
    low: float
    high: float


class Verdict(msgspec.Struct):
    passed: bool
    text: str
    """This is the whole verdict for a terminal. A page shows the fields below instead."""
    summary: str = ""
    """This says in one line what is wrong."""
    fingerprint: str = ""
    seconds_a_game: dict[str, float] = {}
    """This maps each game that the upload plays to the seconds that one play of it took."""
    imports: dict[str, str] = {}
    builds: list[str] = []
    """These are the fingerprints of the sources that the check built. With them and the imports,
    a slow build or import holds up nobody a second time.
    """
    flaws: list[Flaw] = []
    notes: list[str] = []
    scores: list[Score] = []
