"""`--set-password` and `--trust`: the sysop gives a caller a password, or a board a secret."""

import getpass
import sys
import unicodedata
from pathlib import Path

from games.kit.names import clean_name
from retro.data import passwords
from retro.data.accounts import LONGEST_NAME, Account, Accounts
from retro.data.passwords import Hash
from retro.failure import Failure, UsageError
from retro.programs import catalogue
from retro.serve import boards


def set_password(folder: Path, name: str) -> str:
    """Return what to tell the sysop."""
    name = unicodedata.normalize("NFC", name.strip())
    is_cp437 = name.encode("cp437", "ignore").decode("cp437") == name
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable() and is_cp437):
        raise UsageError(
            f"no caller could type that name; give 1 to {LONGEST_NAME} characters of code page 437"
        )
    accounts = Accounts(folder, catalogue.data_files())
    accounts.check()
    data = "has" if accounts.has_played(name) else "has no"
    accounts.set_password(Account(name, Hash.of(_obtain("password"))))
    return f"Set the password of {clean_name(name)}, who {data} games on record in {folder}"


def trust(folder: Path, board: str) -> str:
    """Return what to tell the sysop."""
    board = unicodedata.normalize("NFC", board.strip())
    if clean_name(board) != board:  # It is shown after the name of each of its callers.
        raise UsageError(f"that name cannot be shown as it is; try {clean_name(board)}")
    boards.trust(folder, board, _obtain("secret"))
    return f"Set the secret of {board}. Trusted in {folder}: {', '.join(boards.trusted(folder))}"


def _obtain(what: str) -> str:
    text = _ask(what) if sys.stdin and sys.stdin.isatty() else _read()
    if not passwords.is_acceptable(text):
        raise Failure(f"the {what} was not set; give one of {passwords.RULE}")
    return text


def _ask(what: str) -> str:
    try:
        password = getpass.getpass(f"New {what}: ")
        if getpass.getpass("Once more: ") != password:
            raise Failure(f"the two {what}s differ, so neither was set; try again")
    except (EOFError, UnicodeError):
        return ""
    return password


def _read() -> str:
    line = sys.stdin.buffer.readline(4 * passwords.LONGEST) if sys.stdin else b""
    return line.rstrip(b"\r\n").decode("ascii", "replace")
