"""Files are written whole or not at all."""

import os
import secrets
from pathlib import Path

from ..kernel.errors import ExactDPError


def write_whole(path: str | os.PathLike[str], content: str | bytes) -> None:
    data = content.encode() if isinstance(content, str) else content
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{target.name}.{secrets.token_hex(4)}.tmp"
    try:
        try:
            if Path(path).exists() and not Path(path).is_file():  # a device cannot be replaced
                Path(path).write_bytes(data)
                return
            draft.write_bytes(data)
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ExactDPError(f"cannot write {path}: {error.strerror}; choose another path") from None
