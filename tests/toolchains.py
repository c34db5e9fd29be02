"""Tests that need a language's tools are skipped without them, except in CI."""

import os

import pytest

from arena.authoring.languages import LANGUAGES


def require(language):
    if missing := LANGUAGES[language].missing_tools():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(" ".join(missing))
