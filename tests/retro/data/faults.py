"""Stepping in before each write to the disk, as SQLite's own crash tests do.

SQLite's writes are reached through `xSetSystemCall`, which it offers for this, and Python's by
replacing the functions of `os`.
"""

import _sqlite3
import ctypes
import errno
import os
from contextlib import ExitStack, contextmanager
from ctypes import CFUNCTYPE, c_char_p, c_int, c_int64, c_size_t, c_ssize_t, c_void_p
from unittest import mock

import pytest

_PWRITE = c_ssize_t, c_int, c_void_p, c_size_t, c_int64
_SQLITE_CALLS = {
    b"write": _PWRITE[:-1],
    b"pwrite": _PWRITE,
    b"pwrite64": _PWRITE,
    b"ftruncate": (c_int, c_int, c_int64),
    b"unlink": (c_int, c_char_p),
}
_PYTHON_CALLS = "link", "rename", "replace", "unlink", "mkdir", "rmdir", "fsync"


class _Vfs(ctypes.Structure):
    _fields_ = (
        ("sizes", c_int * 3),
        ("others", c_void_p * 16),
        ("set_call", CFUNCTYPE(c_int, c_void_p, c_char_p, c_void_p)),
        ("get_call", CFUNCTYPE(c_void_p, c_void_p, c_char_p)),
    )


@contextmanager
def before_each_write(step):
    """`step` is told what is about to be done, and to which file. If it says so, that fails."""
    try:
        find = ctypes.CDLL(getattr(_sqlite3, "__file__", None)).sqlite3_vfs_find
    except AttributeError:
        pytest.skip("this Python hides SQLite's functions")
    find.restype, find.argtypes = ctypes.POINTER(_Vfs), [c_char_p]
    vfs, is_inside = find(None), False

    def fails(*what):
        nonlocal is_inside
        if is_inside:  # The step's own writes pass.
            return False
        is_inside = True
        try:
            return step(what)
        finally:
            is_inside = False

    def for_sqlite(name, real):
        def call(*arguments):
            if fails(name, arguments[0]):
                ctypes.set_errno(errno.ENOSPC)
                return -1
            return real(*arguments)

        return call

    def for_python(name, real):
        def call(*arguments, **options):
            if fails(name, arguments[0]):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return real(*arguments, **options)

        return call

    with ExitStack() as undo:
        keep = []
        for name, signature in _SQLITE_CALLS.items():
            if real := vfs.contents.get_call(vfs, name):
                kind = CFUNCTYPE(*signature, use_errno=True)
                keep.append(kind(for_sqlite(name, kind(real))))
                vfs.contents.set_call(vfs, name, ctypes.cast(keep[-1], c_void_p))
                undo.callback(vfs.contents.set_call, vfs, name, real)
        for name in _PYTHON_CALLS:
            undo.enter_context(mock.patch.object(os, name, for_python(name, getattr(os, name))))
        yield
