"""`--set-password`: the sysop makes an account, or gives one a new password."""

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
    password = _ask() if sys.stdin and sys.stdin.isatty() else _read()
    if not passwords.is_acceptable(password):
        raise Failure(f"the password was not set; give one of {passwords.RULE}")
    accounts.set_password(Account(name, Hash.of(password)))
    return f"Set the password of {clean_name(name)}, who {data} games on record in {folder}"


def _ask() -> str:
    try:
        password = getpass.getpass("New password: ")
        if getpass.getpass("Once more: ") != password:
            raise Failure("the two passwords differ, so neither was set; try again")
    except (EOFError, UnicodeError):
        return ""
    return password


def _read() -> str:
    line = sys.stdin.buffer.readline(4 * passwords.LONGEST) if sys.stdin else b""
    return line.rstrip(b"\r\n").decode("ascii", "replace")
