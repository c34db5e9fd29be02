import arena
from arena.games import grabby, heckmeck


class HeckmeckRandom(arena.Bot):
    """Play any legal move."""

    name = "random"
    game = "heckmeck"

    def move(self, view: heckmeck.View) -> str:
        return self.rng.choice(view.moves)


class GrabbyRandom(arena.Bot):
    """Play any legal move."""

    name = "random"
    game = "grabby"

    def move(self, view: grabby.View) -> str:
        return self.rng.choice(view.moves)


@arena.hookimpl
def arena_bots() -> list[type[arena.Bot]]:
    return [HeckmeckRandom, GrabbyRandom]
