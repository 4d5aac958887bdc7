"""Reading files within a size limit, saying where an error is, and saving without risk to what is there."""

import io
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sandbox.tactics.errors import SandboxError

MAX_BYTES = 128 * 2**20
BACKSLASH_HINT = "in double quotes a backslash starts an escape, so write a path with / or in 'single quotes'"


@contextmanager
def within(place: object) -> Iterator[None]:
    """Put a file, line or key in front of the message of any error raised inside."""
    try:
        yield
    except SandboxError as error:
        raise SandboxError(f"{place}: {error}") from None
    except OSError as error:
        raise SandboxError(f"{place}: {error.strerror or error}") from None


def read_bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise SandboxError(f"the file is larger than the limit of {MAX_BYTES // 2**20} MB")
    return path.read_bytes()


def read_text(path: Path) -> str:
    """Every kind of line end is given as a newline."""
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path)), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise SandboxError(f"line {line} is not UTF-8 text; save the file as UTF-8") from None


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A draft that takes a file's place once it is whole, so that a full disk or a crash leaves the old one."""
    target = path.resolve()
    draft, saving = target.with_name(f".{uuid.uuid4().hex}.tmp"), f"cannot save {path}"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise SandboxError(f"{saving}: it is read-only or not a file; choose another name")
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise SandboxError(f"{saving}: {error.strerror or error}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def save_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)
