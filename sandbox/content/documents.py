"""JSON files that say what they are, and in which version."""

import json
from dataclasses import dataclass
from pathlib import Path

from sandbox.content import validation
from sandbox.content.files import read_text, save_atomically
from sandbox.tactics.errors import SandboxError

_MARK = "rts-sandbox"
_HEAD_BYTES = 100


@dataclass(frozen=True)
class Document:
    kind: str
    format: int

    def save(self, path: Path, data: validation.Table) -> None:
        whole = {_MARK: self.kind, "format": self.format} | data
        save_atomically(path, json.dumps(whole, default=lambda value: value.tolist()) + "\n")

    def load(self, path: Path) -> validation.Table:
        text = read_text(path)
        try:
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise SandboxError(f"this is not a {self.kind}, or it is damaged: {error}") from None
        if not isinstance(data, dict) or data.pop(_MARK, None) != self.kind:
            raise SandboxError(f"this is not a {self.kind}")
        validation.check_format(data, self.format)
        return data

    def begins(self, path: Path) -> bool:
        """Whether a file starts as one of these does."""
        with path.open("rb") as file:
            return f'"{_MARK}":"{self.kind}"'.encode() in b"".join(file.read(_HEAD_BYTES).split())
