"""The files that were last opened or saved, remembered between launches."""

import json
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from sandbox.content import shipped
from sandbox.content.files import read_text, save_atomically
from sandbox.content.validation import checked

FORMAT = 1
MOST = 5


def _store() -> Path:
    return user_state_path("rts-sandbox") / "recent.json"


def recent_files() -> list[Path]:
    """Newest first, and only those that are still there. A damaged list is an empty one."""
    with suppress(OSError, ValueError):
        files = checked(dict, json.loads(read_text(_store()))).get("files")
        return [path for path in checked(list[Path], files) if path.is_file()]
    return []


def remember(path: Path) -> None:
    if not shipped.is_shipped(path):
        files = list(dict.fromkeys([path.resolve(), *recent_files()]))[:MOST]
        with suppress(OSError, ValueError):
            _store().parent.mkdir(parents=True, exist_ok=True)
            save_atomically(_store(), json.dumps({"format": FORMAT, "files": list(map(str, files))}))
