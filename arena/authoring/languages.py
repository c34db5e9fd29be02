"""This module lists the languages in which Arena has a starter, and the tools that each needs."""

import shutil
from typing import NamedTuple

from arena.system import python, toolchains


class Language(NamedTuple):
    """A Language says how a starter in it is built and run. Python's needs no command."""

    title: str
    file_to_edit: str
    tools: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    command: tuple[str, ...] = ()

    def missing_tools(self) -> list[str]:
        """Return a sentence for each tool that this machine lacks, with what to install."""
        search_path = python.bare_environment()["PATH"]
        return [
            f'"{tool}" {toolchains.how_to_install(tool)}.'
            for tool in self.tools
            if not shutil.which(tool, path=search_path)
        ]


_JAVAC = ("javac", "-encoding", "UTF-8", "-Xprefer:source", "-d", "classes")
LANGUAGES = {
    "python": Language("Python", "bot.py"),
    "javascript": Language("JavaScript", "bot.js", ("node",), command=("node", "main.js")),
    "c": Language(
        "C",
        "bot.c",
        ("gcc",),
        ("gcc", "-O2", "-Wall", "-o", "bot", "bot.c", "main.c", "json.c", "-lm"),
        ("./bot",),
    ),
    "java": Language(
        "Java",
        "Bot.java",
        ("javac", "java"),
        (*_JAVAC, "Bot.java", "View.java", "Main.java"),
        ("java", "-cp", "classes", "Main"),
    ),
    "rust": Language(
        "Rust",
        "bot.rs",
        ("rustc",),
        ("rustc", "--edition=2021", "-O", "-Cstrip=debuginfo", "main.rs"),
        ("./main",),
    ),
}
