"""This format writes JSON, with the characters that could control a terminal escaped."""

import re

import msgspec


def as_json(data: object) -> str:
    text = msgspec.json.format(msgspec.json.encode(data), indent=2).decode()
    return re.sub("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda c: f"\\u{ord(c[0]):04x}", text)


standings = rows = as_json
