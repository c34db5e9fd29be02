"""Other people's code never runs unconfined, unless the user asks for that."""

import warnings
from pathlib import Path

from arena.config.file import ConfigFile
from arena.errors import InputError
from arena.system import this_system


class NoSandboxError(InputError):
    """Arena was asked to run other people's code on a system that cannot confine it."""


class SandboxRule:
    """A SandboxRule refuses other people's code on a system that has no sandbox.

    Collections, rosters and ladders count as other people's code. A bot that is named by itself
    does not.
    """

    def __init__(self, file: ConfigFile) -> None:
        self._file, config = file, file.config
        self.applies = config.sandbox != "off" and config.isolation == "process"
        """The rule applies unless the config does without the sandbox."""
        self.needs_sandbox = config.sandbox == "required" or (
            self.applies and bool(config.entrants)
        )
        """If this is true, games may be played only on machines that have the whole sandbox."""
        if config.toolbox != "all" and config.isolation == "none":
            raise file.root.at("toolbox").error(
                f"`toolbox: {config.toolbox}` binds only a bot that has a process of its own. "
                "Remove `isolation: none`, or write `toolbox: all`."
            )

    def warn_of_unbound_class(self, name: str) -> None:
        """Warn that the config's toolbox does not bind a class that is handed over from Python."""
        if (level := self._file.config.toolbox) != "all":
            warnings.warn(
                f"The class {name} runs in Arena's own process, so `toolbox: {level}` does not "
                "bind it. To apply that rule, name the bot's file or notebook instead.",
                stacklevel=1,
            )

    def admit_collection(self, path: Path) -> None:
        self._admit(f"{path}: is a collection of submissions")

    def admit_class(self) -> None:
        """Raise NoSandboxError if the config's roster, or its ladder, may not be run here."""
        at = self._file.root.at("entrants")
        place = at.error("a roster or a ladder brings other people's code")
        self._admit(str(place))

    def _admit(self, finding: str) -> None:
        """Raise NoSandboxError unless this system can confine the code, or need not."""
        self.needs_sandbox |= self.applies
        if self.applies and (shortfall := this_system().sandbox_shortfall()):
            has_config = bool(self._file.path.name)
            way_out = "put `sandbox: off` into the config" if has_config else "add `--sandbox off`"
            raise NoSandboxError(
                f"{finding}, and Arena does not run that without a sandbox. {shortfall}\n"
                "Run Arena on Linux, in WSL 2 or in a Linux container. Or, if you trust all of "
                f"this code as you would your own, {way_out}."
            )
