"""What a program says about itself, so that `retro` can run it anywhere."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from games.kit.frozen import Frozen

if TYPE_CHECKING:
    from hal import Machine


class Option(Frozen, positional=2):
    """A command-line option, whose value `main` gets as a keyword argument.

    Without `type` it is a flag. `type` is a function that converts the text or raises
    `ValueError`, or else a mapping from the words allowed to their values.
    """

    flag: str  # such as "--max-bet"
    help: str = ""
    switch: str = ""  # the same as a DOS switch, such as "/B"
    type: Callable[[str], Any] | Mapping[str, Any] | None = None
    default: Any = None
    metavar: str = "N"
    name: str = ""  # of the keyword argument, if not the flag's

    def __post_init__(self) -> None:
        if not self.flag.startswith("--") or self.switch[:1] not in ("", "/"):
            raise ValueError(f"{self.flag}: a flag begins with --, and a switch with /")
        object.__setattr__(self, "name", self.name or self.flag[2:].replace("-", "_"))
        if self.type is None:
            object.__setattr__(self, "default", False)


class Program(Frozen, positional=1):
    main: Callable[..., object]  # takes the machine, and a keyword argument for each option
    title: str = ""
    fossil: bool = False  # it talks through INT 14h, and not through the screen and keyboard
    summary: str = ""  # one line, for the menu and for --help
    options: Sequence[Option] = ()
    files: Sequence[str] = ()  # in the data folder: what a replay must start from

    # These are not public. `retro` fills them in.
    name: str = ""  # its command
    settings: Mapping[str, Any] = {}  # the options' values
    log_file: str = "ROB.LOG"
    store: str = ""  # the module that keeps its players
    # It draws text when `Call.graphics` is false, and resumes its game when it is started again.
    has_text_view: bool = False
    # It is a DOS door: it asks its own questions of the terminal, and every key is its own.
    needs_every_byte: bool = False
    # It goes up when keys or clicks change their meaning, so that old journals keep the old one.
    edition: int = 1

    def start(self, pc: Machine) -> object:
        defaults = {option.name: option.default for option in self.options}
        return self.main(pc, **{**defaults, **self.settings})

    def check_folder(self, folder: Path) -> None:
        """Raise `StoreError` unless the program can keep its data there."""
        if self.store:
            import_module(self.store).check_folder(folder)

    def has_player(self, folder: Path, name: str) -> bool:
        return bool(self.store) and import_module(self.store).has_player(folder, name)
