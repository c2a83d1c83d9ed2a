"""How a DOS call fails, and how a whole run does."""

from enum import IntEnum


class Error(IntEnum):
    """The extended error codes of INT 21h function 59h."""

    INVALID_FUNCTION = 0x01
    FILE_NOT_FOUND = 0x02
    PATH_NOT_FOUND = 0x03
    TOO_MANY_OPEN_FILES = 0x04
    ACCESS_DENIED = 0x05
    INVALID_HANDLE = 0x06
    ARENA_TRASHED = 0x07
    INSUFFICIENT_MEMORY = 0x08
    INVALID_BLOCK = 0x09
    BAD_ENVIRONMENT = 0x0A
    BAD_FORMAT = 0x0B
    INVALID_ACCESS = 0x0C
    INVALID_DRIVE = 0x0F
    CURRENT_DIRECTORY = 0x10
    NO_MORE_FILES = 0x12
    SHARING_VIOLATION = 0x20
    LOCK_VIOLATION = 0x21
    SHARING_BUFFER_FULL = 0x24
    FILE_EXISTS = 0x50
    FAILED_BY_INT_24H = 0x53


class DosError(Exception):
    """The call returns with carry set. `detail` is for a person, where the code says too little."""

    def __init__(self, code: Error, detail: str = "") -> None:
        super().__init__(detail or code.name.lower().replace("_", " "))
        self.code = code


class Clash(DosError):
    """Another open of the file, or its lock, is in the way."""

    is_critical = False  # whether the program's handler for INT 24h is to hear of it
    is_write = False
    is_with_itself = False  # and not with another node, so that waiting is of no use


class CannotRun(Exception):
    """The run is over. The message is one line: the cause, then the cure."""


class UnknownCall(DosError):
    """MS-DOS 5 has the function and this DOS lacks it, which is worth a line in the log."""

    def __init__(self) -> None:
        super().__init__(Error.INVALID_FUNCTION)


class Crash(CannotRun):
    """The message is a sentence that lacks its subject, which is the running program's name."""


class NoMoreKeys(Crash):
    def __init__(self) -> None:
        super().__init__("waits for a key that nobody can press; run it in a window or a terminal")
