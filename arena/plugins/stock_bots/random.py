from typing import Any

from arena.plugins.bot import Bot


class Random(Bot):
    """Play any legal move."""

    name = "random"

    def move(self, view: Any) -> Any:
        return self.rng.choice(view.moves)
