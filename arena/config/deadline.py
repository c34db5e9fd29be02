"""This module reads a deadline with its time zone."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from arena.config.yaml_tree import Node
from arena.errors import did_you_mean
from arena.text import shorten

_MOMENT = re.compile(
    r"(\d{4})-(\d\d?)-(\d\d?)[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? *(.*)",
    re.ASCII | re.IGNORECASE,
)
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([-+])(\d\d?)(?::?(\d\d))?", re.ASCII | re.IGNORECASE)
_EXAMPLE = "Write it as 2027-01-31 23:59 Europe/Berlin, or as 2027-01-31 23:59 +01:00."


def _zone(text: str, node: Node) -> tzinfo:
    if not text:
        raise node.error(f"the deadline needs a time zone. {_EXAMPLE}")
    if text.upper() in ("Z", "UTC", "GMT"):
        return UTC
    if offset := _OFFSET.fullmatch(text):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-ahead if offset[1] == "-" else ahead)
    zones = {name.casefold(): name for name in available_timezones()}
    if name := zones.get(text.replace(" ", "_").casefold()):
        return ZoneInfo(name)
    hint = did_you_mean(text, zones.values()) if "/" in text else ""
    raise node.error(f'no time zone is named "{shorten(text, 60)}".{hint or " " + _EXAMPLE}')


def read_deadline(text: str, node: Node) -> datetime:
    match = _MOMENT.fullmatch(text.strip())
    if not match:
        raise node.error(f"the deadline needs a date, a time and a time zone. {_EXAMPLE}")
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
    try:
        zone = _zone(match[7].strip("[]() "), node)
        if (hour, minute, second) == (24, 0, 0):
            moment = datetime(year, month, day, tzinfo=zone) + timedelta(days=1)
        else:
            moment = datetime(year, month, day, hour, minute, second, tzinfo=zone)
        moment.astimezone(UTC)
    except (ValueError, OverflowError):
        raise node.error(f'there is no such moment as "{shorten(text, 60)}". {_EXAMPLE}') from None
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise node.error("the clocks change at that time. Give an offset, such as +01:00.")
    return moment


def in_words(moment: datetime) -> str:
    seconds = f":{moment:%S}" if moment.second else ""
    return f"{moment:%Y-%m-%d %H:%M}{seconds} {moment.tzinfo}"
