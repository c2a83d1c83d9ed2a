"""A TOML file that the sysop writes, whose first setting is its version."""

import tomllib
from pathlib import Path
from typing import Any

from games.kit.text import decode
from retro.failure import Failure

LARGEST_FILE = 1 << 20


def read_toml(path: Path, known_version: int) -> dict[str, Any]:
    """Its settings, but for the version."""
    try:
        with path.open("rb") as file:
            if len(content := file.read(LARGEST_FILE + 1)) > LARGEST_FILE:
                raise Failure(f"{path} is past the limit of {LARGEST_FILE >> 20} MB; shorten it")
        table = tomllib.loads(decode(content, legacy="cp1252"))
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}; check who may read it") from None
    except (ValueError, RecursionError) as error:
        raise Failure(f"{path} is not TOML: {error}; mend it") from None
    version = table.pop("version", None)
    if type(version) is int and version > known_version:
        raise Failure(f"{path} is of version {version}; upgrade retro-hal to read it")
    if type(version) is not int or version != known_version:
        raise Failure(f"{path} has no version; make its first line: version = {known_version}")
    return table
