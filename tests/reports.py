"""What a page that is one file holds, with its replays unpacked."""

import base64
import json
import re
import zlib


def embedded(text, name):
    return json.loads(re.search(rf'<script id="{name}"[^>]*>(.*?)</script>', text, re.S)[1])


def replays_in(text):
    chunks = embedded(text, "replays")["chunks"]
    return [game for one in chunks for game in json.loads(zlib.decompress(base64.b64decode(one)))]


def all_text(path):
    """A search for a secret must also look into the replays."""
    text = path.read_text(encoding="utf-8")
    return text + json.dumps(replays_in(text), ensure_ascii=False)
