"""Writing a file so that a full disk or a kill leaves the old one whole. No data file is ever replaced."""

import contextlib
import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from analysis.data.reading import was_read
from analysis.errors import InputError


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file, which takes the place of `path` only once all of it is on the disk."""
    if was_read(path):
        raise InputError(f"Cannot write “{path}”: that would replace your data. Choose another name.")
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.parent / f".forwardfit-{secrets.token_hex(6)}.tmp"
    try:
        if target.exists() and not os.access(target, os.W_OK):  # renaming would ignore the protection
            raise PermissionError(errno.EACCES, "The file is read-only")
        with draft.open("xb") as file:
            if target.is_file():
                with contextlib.suppress(OSError):  # some file systems have no permissions
                    shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(
            f"Cannot write “{path}”: {error.strerror or error}. Choose another name or folder."
        ) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)
