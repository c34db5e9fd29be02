import arena
from arena.games.heckmeck import WORM, View


class Threshold(arena.Bot):
    """Keep the highest face, and roll until the total reaches `stop_at`."""

    name = "threshold"
    game = "heckmeck"

    def __init__(self, stop_at: int = 24) -> None:
        self.stop_at = stop_at

    def move(self, view: View) -> str:
        # Moves are listed by face, and then as roll, stop, steal.
        last = view.moves[-1]
        if last.action == "steal":
            return last
        count = view.roll.count(last.face)
        if count == len(view.roll):
            return last
        total = view.total + (5 if last.face == WORM else last.face) * count
        has_worm = last.face == WORM or WORM in view.kept
        if has_worm and total >= self.stop_at and total >= view.grill[0]:
            return last
        return view.moves[-2]


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [Threshold]
