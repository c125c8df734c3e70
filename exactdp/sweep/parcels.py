"""Calls and their results as bytes, for another process of the same release.

Formulas and trusted functions hold code, so they travel by name.
"""

import io
import pickle
import traceback
from contextvars import ContextVar
from importlib import import_module
from typing import Any

from ..kernel.errors import ExactDPError
from ..kernel.formula import Formula
from ..kernel.limits import budget
from ..kernel.primitives import Primitive

IN_TASK: ContextVar[bool] = ContextVar("in_task", default=False)


def _table(name: str) -> Any:
    return getattr(import_module("exactdp.formulas"), name)


def version() -> str:
    return str(import_module("exactdp").__version__)


class _Packer(pickle.Pickler):
    def persistent_id(self, item: object) -> tuple[str, str] | None:
        if not isinstance(item, Formula | Primitive):
            return None
        table = "FORMULAS" if isinstance(item, Formula) else "TRUSTED"
        if _table(table).get(item.name) is not item:
            raise pickle.PicklingError(f"other processes do not know {item.name}")
        return table, item.name


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, key: tuple[str, str]) -> Any:
        return _table(key[0])[key[1]]


def pack(item: object) -> bytes:
    stream = io.BytesIO()
    _Packer(stream).dump(item)
    return stream.getvalue()


def unpack(parcel: bytes) -> Any:
    return _Unpacker(io.BytesIO(parcel)).load()


def perform(parcel: bytes, release: str, seconds: float, ticket: str) -> bytes:
    """Run a packed call. The reply holds the ticket, a result and an exception."""
    token = IN_TASK.set(True)
    try:
        if release != version():
            raise ExactDPError(f"a worker has exactdp {version()}; install {release} on it")
        with budget(seconds=seconds):
            function, task = unpack(parcel)
            return pack((ticket, function(task), None))
    except Exception as error:
        return pack((ticket, None, portable(error)))
    finally:
        IN_TASK.reset(token)


def portable(error: Exception) -> Exception:
    if not isinstance(error, ExactDPError):
        error.add_note("In a worker:\n" + "".join(traceback.format_tb(error.__traceback__)))
    try:
        unpack(pack(error))
    except Exception:
        if isinstance(error, ExactDPError):
            return ExactDPError(str(error))
        return RuntimeError(repr(error))
    return error
