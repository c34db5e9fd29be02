"""Each bot has a scratch folder, which is made anew for each batch."""

from pathlib import Path

from arena.system import disks, folders


class Scratch:
    """A Scratch is a bot's scratch folder, which lies alone inside a `holder` folder.

    The sandbox is closed once for many batches, and Landlock's rules stick to a folder, not to its
    name. So the rule is for the holder, whose mode keeps the bot from writing into it directly.
    """

    def __init__(self, holder: Path) -> None:
        self.holder = holder
        self.path = holder / "scratch"

    def create(self) -> None:
        with disks.working_in(self.holder):
            self.holder.mkdir(exist_ok=True)
            self.holder.chmod(0o700)
            self.path.mkdir(0o700, exist_ok=True)
            self.holder.chmod(0o500)

    def remove(self) -> None:
        folders.empty_folder(self.holder)
