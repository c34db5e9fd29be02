"""This module names the folder of a run for which no --out is given."""

import re
from pathlib import Path


def default_folder(name: str) -> Path:
    return Path("results", re.sub(r"[^\w.-]+", "-", name).strip(".-")[:60] or "run")
