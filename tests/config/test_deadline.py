from datetime import UTC, datetime
from pathlib import Path

import pytest

from arena.config.deadline import in_words
from arena.config.file import parse_config
from arena.errors import InputError


def deadline(text):
    config = f"tournaments: [{{game: grabby}}]\ndeadline: {text}"
    return parse_config(config, Path("cup.yaml")).deadline


@pytest.mark.parametrize(
    "text",
    [
        "2027-07-01 00:00 Europe/Berlin",
        "2027-06-30 24:00 europe/berlin",
        "2027-6-30 18:00 (America/New York)",
        "2027-06-30T22:00:00Z",
        "'2027-06-30 22:00 utc'",
        "2027-07-01T03:30:00.000+05:30",
        "2027-06-30 14:00 UTC-8",
        "2027-06-30 23:00 +0100",
    ],
)
def test_one_moment_in_many_spellings(text):
    assert deadline(text) == datetime(2027, 6, 30, 22, tzinfo=UTC)
    assert deadline(in_words(deadline(text))) == deadline(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2027-06-30 23:59", "needs a time zone"),
        ("2027-06-30", "needs a date, a time and a time zone"),
        ("2027-06-30 23:59 Europe/Berln", 'Did you mean "Europe/Berlin"'),
        ("2027-06-30 11:59 pm UTC", "no time zone is named"),
        ("2027-06-31 23:59 UTC", "no such moment"),
        ("2027-06-30 23:59 +25", "no such moment"),
        ("2027-03-28 02:30 Europe/Berlin", "the clocks change"),
        ("2027-10-31 02:30 Europe/Berlin", "the clocks change"),
    ],
)
def test_a_doubtful_moment_is_refused_with_its_line(text, cause):
    with pytest.raises(InputError, match=f"cup.yaml:2: .*{cause}"):
        deadline(text)
