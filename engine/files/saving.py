"""Saves that either happen whole or not at all."""

import errno
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from engine.contracts.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Writes beside the file, and takes its place only once everything is on disk."""
    target = path.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex[:12]}.saving")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "It is read-only")
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        advice = " If it is open in Excel, close it there and try again." if isinstance(error, PermissionError) else ""
        raise InputError(
            f"{path.name} was not saved, and nothing was overwritten. {error.strerror or error}.{advice}"
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def protect_source(path: Path, source: Path | None) -> None:
    if source and source.exists() and path.exists() and path.samefile(source):
        raise InputError(
            f"{path.name} is a file that this result was read from. Save under another name, so that it is kept."
        )
