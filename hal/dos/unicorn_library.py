"""unicorn's C library, and the numbers of its interface. No other module loads it.

unicorn is under the GPL, and so is an optional extra. Its Python wrappers are passed by: they take
a fifth of a door's start to import, and several microseconds a call.
"""

import ctypes
import os
from ctypes import c_int, c_size_t, c_uint32, c_uint64, c_void_p
from importlib.util import find_spec
from typing import Any

X86, MODE_16 = 4, 2
HOOK_INTERRUPT, HOOK_INSTRUCTION, HOOK_PROTECTED_WRITE = 1, 2, 256
READ_AND_RUN, READ_WRITE_AND_RUN = 5, 7
INVALID_INSTRUCTION = 10
IN, OUT = 218, 500
# A control's number also says that it writes, and how many arguments it takes.
USE_EXITS, CODE_CACHE_SIZE = 1 << 30 | 1 << 26 | 4, 1 << 30 | 1 << 26 | 13
SET_EXITS, REMOVE_CACHE = 1 << 30 | 2 << 26 | 6, 1 << 30 | 2 << 26 | 9
REGISTERS = {
    "ax": 3, "bx": 8, "cx": 12, "dx": 18, "si": 45, "di": 14, "bp": 6, "sp": 47, "ip": 34,
    "eax": 19, "ebx": 21, "ecx": 22, "edx": 24, "esi": 29, "edi": 23, "ebp": 20, "esp": 30,
    "cs": 11, "ds": 17, "es": 28, "ss": 49, "fs": 32, "gs": 33, "eip": 26,
    "flags": 252, "eflags": 25, "cr0": 50, "fpcw": 246, "fpsw": 31, "fptag": 247,
    **{f"fp{number}": 82 + number for number in range(8)},
}  # fmt: skip

ON_INTERRUPT = ctypes.CFUNCTYPE(None, c_void_p, c_uint32, c_void_p)
ON_IN = ctypes.CFUNCTYPE(c_uint32, c_void_p, c_uint32, c_int, c_void_p)
ON_OUT = ctypes.CFUNCTYPE(None, c_void_p, c_uint32, c_int, c_uint32, c_void_p)
ON_READ = ctypes.CFUNCTYPE(c_uint64, c_void_p, c_uint64, c_int, c_void_p)
ON_WRITE = ctypes.CFUNCTYPE(None, c_void_p, c_uint64, c_int, c_uint64, c_void_p)
ON_PROTECTED_WRITE = ctypes.CFUNCTYPE(
    ctypes.c_bool, c_void_p, c_int, c_uint64, c_int, c_uint64, c_void_p
)

_FILES = ("libunicorn.so.2", "libunicorn.2.dylib", "unicorn.dll")
_ARGUMENTS: dict[str, list[Any]] = {  # after the engine
    "uc_close": [],
    "uc_context_alloc": [c_void_p],
    "uc_context_free": [],
    "uc_context_restore": [c_void_p],
    "uc_context_save": [c_void_p],
    "uc_ctl": [c_int],
    "uc_emu_start": [c_uint64, c_uint64, c_uint64, c_size_t],
    "uc_emu_stop": [],
    "uc_hook_add": [c_void_p, c_int, c_void_p, c_void_p, c_uint64, c_uint64],
    "uc_mem_map_ptr": [c_uint64, c_uint64, c_uint32, c_void_p],
    "uc_mem_unmap": [c_uint64, c_uint64],
    "uc_mmio_map": [c_uint64, c_uint64, c_void_p, c_void_p, c_void_p, c_void_p],
    "uc_reg_read": [c_int, c_void_p],
    "uc_reg_read_batch": [c_void_p, c_void_p, c_int],
    "uc_reg_write": [c_int, c_void_p],
    "uc_reg_write_batch": [c_void_p, c_void_p, c_int],
}


def _path() -> str:
    spec = find_spec("unicorn")
    for folder in (spec and spec.submodule_search_locations) or ():
        for name in _FILES:
            if os.path.exists(path := os.path.join(folder, "lib", name)):
                return path
    from unicorn.unicorn_py3.unicorn import uclib  # a system's package keeps it elsewhere

    return str(uclib._name)


# PyDLL keeps Python's lock during a call. There is one thread, and a callback need not retake it.
library = ctypes.PyDLL(_path())
for _name, _types in _ARGUMENTS.items():
    getattr(library, _name).argtypes = [c_void_p, *_types]
