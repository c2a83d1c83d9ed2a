"""Functions that turn an option's text into its value."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path

LAST_DEAL = 999_999_999


class BadValue(argparse.ArgumentTypeError, ValueError):
    """argparse shows its message as it is."""


def user_path(text: str) -> Path:
    """A BBS starts a door with no shell, so nothing else would expand a `~`."""
    return Path(os.path.expanduser(text))


def whole_number(least: int, most: int, what: str) -> Callable[[str], int]:
    def convert(text: str) -> int:
        digits = text.removeprefix("-")
        if digits.isascii() and digits.isdigit() and len(text) < 30 and least <= int(text) <= most:
            return int(text)
        raise BadValue(f"{text!r} is not {what} from {least} to {most}")

    return convert


deal_number = whole_number(0, LAST_DEAL, "a deal number")
