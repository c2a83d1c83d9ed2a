"""What a program says about itself, so that `retro` can run it anywhere."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import PurePath
from typing import Any

from games.kit.storage import DataFile


@dataclass(frozen=True)
class Option:
    """A command-line option, whose value `main` gets as a keyword argument.

    Without `type` it is a flag. `type` is a function that converts the text or raises
    `ValueError`, or else a mapping from the words allowed to their values.
    """

    flag: str  # such as "--max-bet"
    help: str = ""
    _: KW_ONLY
    switch: str = ""  # the same as a DOS switch, such as "/B"
    type: Callable[[str], Any] | Mapping[str, Any] | None = None
    default: Any = None
    metavar: str = "N"
    name: str = ""  # of the keyword argument, if not the flag's

    def __post_init__(self) -> None:
        if not self.flag.startswith("--") or self.switch[:1] not in ("", "/"):
            raise ValueError(f"{self.flag}: a flag begins with --, and a switch with /")
        if not self.flag[2:].replace("-", "").replace("_", "").isalnum() or self.switch == "/":
            raise ValueError(f"{self.flag}: a flag or a switch needs a name of letters and digits")
        if isinstance(self.type, Mapping):
            if not self.type or not all(isinstance(word, str) for word in self.type):
                raise TypeError(f"{self.flag}: the keys of `type` must be the words to allow")
        elif self.type is not None and not callable(self.type):
            raise TypeError(f"{self.flag}: `type` must be a function, or a mapping from words")
        if self.type is None and self.default:
            raise ValueError(f"{self.flag}: a flag is off unless it is given, so it has no default")
        object.__setattr__(self, "name", self.name or self.flag[2:].replace("-", "_"))
        if self.type is None:
            object.__setattr__(self, "default", False)

    def value_of(self, text: str) -> Any:
        """The value that this text on a command line gives. Raises ValueError if it gives none."""
        if not isinstance(self.type, Mapping):
            return self.type(text) if self.type else True
        if text not in self.type:
            raise ValueError(f"{text!r} is not one of {', '.join(self.type)}")
        return self.type[text]


@dataclass(frozen=True)
class Program:
    """A program for the PC. Whatever `retro` does for one program, it does for all."""

    main: Callable[..., object]  # takes the machine, and a keyword argument for each option
    _: KW_ONLY
    title: str = ""
    fossil: bool = False  # it talks through INT 14h, and not through the screen and keyboard
    summary: str = ""  # one line, for the menu and for --help
    options: Sequence[Option] = ()
    # Its files in the data folder. They are backed up, and a replay starts from a copy of them.
    files: Sequence[str | DataFile] = ()
    name: str = ""  # its command, and what the logs call it; an entry point's name replaces it
    log_file: str = ""  # in the data folder; without one, NAME.LOG
    # It draws text when `Call.graphics` is false. Ctrl-T starts it again, so it must resume.
    has_text_view: bool = False
    # It asks the terminal its own questions and gets every key, Ctrl-T too, as a DOS door does.
    owns_terminal: bool = False
    # Raise it when a key or a click changes its meaning. `Call.replay` gives a journal's edition.
    edition: int = 1

    def __post_init__(self) -> None:
        if not callable(self.main):
            raise TypeError(f"a program needs a function that takes the machine, not {self.main!r}")
        _check_list(self.options, Option, "`options` must be a list of Option")
        _check_list(self.files, (str, DataFile), "`files` must be a list of names and DataFiles")
        if PurePath(self.log_file).name != self.log_file:
            raise ValueError(f"`log_file` must be a name with no folder, not {self.log_file!r}")
        if type(self.edition) is not int or self.edition < 1:
            raise ValueError(f"`edition` must be a whole number from 1, not {self.edition!r}")
        for part in ("flag", "switch", "name"):
            words = [getattr(option, part) for option in self.options]
            words = [word.upper() for word in words if word] if part == "switch" else words
            if twice := [word for word in words if words.count(word) > 1]:
                raise ValueError(f"two options have the {part} {twice[0]}")


def _check_list(items: Sequence[object], kind: type | tuple[type, ...], complaint: str) -> None:
    if isinstance(items, str | Option | DataFile) or not all(isinstance(it, kind) for it in items):
        raise TypeError(complaint)
