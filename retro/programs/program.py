"""What a program says about itself, so that `retro` can run it anywhere."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hal import Machine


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
    main: Callable[..., object]  # takes the machine, and a keyword argument for each option
    _: KW_ONLY
    title: str = ""
    fossil: bool = False  # it talks through INT 14h, and not through the screen and keyboard
    summary: str = ""  # one line, for the menu and for --help
    options: Sequence[Option] = ()
    files: Sequence[str] = ()  # in the data folder: what a replay must start from

    # These are not public. `retro` fills them in.
    name: str = ""  # its command
    settings: Mapping[str, Any] = field(default_factory=dict)  # the options' values
    # The text of each option that was given. Unlike a value, it can go into a file or a process.
    typed: Mapping[str, str] = field(default_factory=dict)
    log_file: str = "ROB.LOG"
    store: str = ""  # the module that keeps its players
    # The program draws text when `Call.graphics` is false, and resumes its game if restarted.
    has_text_view: bool = False
    # It is a DOS door: it asks its own questions of the terminal, and every key is its own.
    needs_every_byte: bool = False
    # Raise it when a key or a click changes its meaning. An old journal plays by its own edition.
    edition: int = 1

    def __post_init__(self) -> None:
        if not callable(self.main):
            raise TypeError(f"a program needs a function that takes the machine, not {self.main!r}")
        _check_list(self.options, Option, "`options` must be a list of Option")
        _check_list(self.files, str, "`files` must be a list of file names")
        for part in ("flag", "switch", "name"):
            words = [getattr(option, part) for option in self.options]
            words = [word.upper() for word in words if word] if part == "switch" else words
            if twice := [word for word in words if words.count(word) > 1]:
                raise ValueError(f"two options have the {part} {twice[0]}")

    def given(self, typed: Mapping[str, str]) -> Program:
        """A copy with the settings that these options, by name, give on a command line."""
        settings = {
            it.name: it.value_of(typed[it.name]) if it.name in typed else it.default
            for it in self.options
        }
        return replace(self, settings=settings, typed=typed)

    def start(self, pc: Machine) -> object:
        defaults = {option.name: option.default for option in self.options}
        return self.main(pc, **{**defaults, **self.settings})

    def check_folder(self, folder: Path) -> None:
        """Raise `StoreError` unless the program can keep its data there."""
        if self.store:
            import_module(self.store).check_folder(folder)

    def has_player(self, folder: Path, name: str) -> bool:
        return bool(self.store) and import_module(self.store).has_player(folder, name)


def _check_list(items: Sequence[object], kind: type, complaint: str) -> None:
    if isinstance(items, str | Option) or not all(isinstance(item, kind) for item in items):
        raise TypeError(complaint)
