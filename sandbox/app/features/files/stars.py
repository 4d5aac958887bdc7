"""The best stars won in each shipped challenge, remembered between launches."""

import json
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from sandbox.content.files import read_text, save_atomically
from sandbox.content.validation import checked

FORMAT = 1


def _store() -> Path:
    return user_state_path("rts-sandbox") / "stars.json"


def best_stars() -> dict[str, int]:
    """By the challenge's name. A damaged file is an empty one."""
    with suppress(OSError, ValueError):
        return checked(dict[str, int], checked(dict, json.loads(read_text(_store()))).get("stars"))
    return {}


def note_stars(name: str, stars: int) -> None:
    best = best_stars()
    if stars > best.get(name, 0):
        with suppress(OSError, ValueError):
            _store().parent.mkdir(parents=True, exist_ok=True)
            save_atomically(_store(), json.dumps({"format": FORMAT, "stars": best | {name: stars}}))
