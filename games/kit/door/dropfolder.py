"""Which drop file a `/P` path means."""

import os
import re
import sys
from pathlib import Path

from games.kit.door.dropfile import BBSDEV, CHAIN, DOOR32, DOOR_SYS, DORINFO, DropFileError, kind_of
from games.kit.paths import in_any_case

# The order is fixed, so that players keep their names on a board that writes several kinds.
_PREFERENCE = (DORINFO, DOOR32, BBSDEV, DOOR_SYS, CHAIN)
_KINDS = f"{', '.join(_PREFERENCE[:-1])} or {_PREFERENCE[-1]}"


def find_drop_file(
    place: str, *, only: str | None = None, node: int | None = None
) -> tuple[Path, str]:
    """The file and its kind. `only` picks the kind in a folder, or for a file of an odd name."""
    path = _resolve(place)
    if os.path.isdir(path):
        return _choose(path, only, node)
    if not os.path.isfile(path):
        raise DropFileError(f"{path} is not a file or a folder; give /P the node's folder")
    if kind := kind_of(path.name) or only:
        return path, kind
    raise DropFileError(f"{path} is not named as a drop file is; name it {_KINDS}")


def node_in_name(path: Path) -> int | None:
    """The node number in DORINFO1.DEF to DORINFO9.DEF. Boards disagree about higher ones."""
    found = re.fullmatch(r"DORINFO([1-9])\.DEF", path.name.upper())
    return int(found[1]) if found else None


def _resolve(place: str) -> Path:
    """Find the path as DOS would: with either slash, and in any letter case."""
    if os.path.exists(place):
        return Path(place)
    # On Windows, "C:\RA\" in quotes arrives as C:\RA".
    path = Path(os.path.expanduser(place.strip('"').replace("\\", "/")))
    found = in_any_case(path)
    try:
        found.stat()
    except (OSError, ValueError) as error:
        if isinstance(error, PermissionError):
            raise _unreadable(path, error) from None
        if sys.platform != "win32" and re.match("[A-Za-z]:", str(path)):
            raise DropFileError(
                f"{place} is a DOS path, and this system has no drive letters; "
                "give /P the folder as it is named here, as in /P/bbs/node1"
            ) from None
        raise DropFileError(
            f"{path} does not exist; give /P the place where the BBS writes its drop file"
        ) from None
    return found


def _unreadable(path: Path, error: OSError) -> DropFileError:
    return DropFileError(f"cannot read {path}: {error.strerror}; let the BBS's user read it")


def _choose(folder: Path, only: str | None, node: int | None) -> tuple[Path, str]:
    try:
        entries = sorted(os.listdir(folder))
    except OSError as error:
        raise _unreadable(folder, error) from None
    kinds = {name: kind_of(name) for name in entries}
    kinds = {name: kind for name, kind in kinds.items() if kind and os.path.isfile(folder / name)}
    for kind in [only] if only else _PREFERENCE:
        names = [name for name in kinds if kinds[name] == kind]
        if names and kind == DORINFO and node is not None:
            names = _of_node(folder, names, node)
        if len(names) == 1:
            return folder / names[0], kind
        if names:
            are_nodes = node is None and len({name.upper() for name in names}) > 1
            cure = "say which node this is with --node" if are_nodes else "give /P the one to use"
            raise DropFileError(f"{folder} holds several drop files ({_some(names)}); {cure}")
    if kinds:
        raise DropFileError(
            f"{folder} holds no {only}, only {_some(list(kinds))}; "
            f"leave out /D, or have the BBS write {only}"
        )
    raise DropFileError(
        f"{folder} holds no drop file ({only or _KINDS}); give /P the node's folder"
    )


def _of_node(folder: Path, names: list[str], node: int) -> list[str]:
    matches = [name for name in names if node in _nodes_meant(name)]
    # DORINFO10.DEF may be node 10 or 16. If DORINFOA.DEF is there too, that one is node 10.
    matches = [name for name in matches if not name[7:-4].isdigit()] or matches
    if matches:
        return matches
    if all(name[7:-4] in ("", "1") for name in names):  # some boards write 1 for every node
        return names
    raise DropFileError(
        f"{folder} holds no drop file for node {node}, only {_some(names)}; "
        "check --node, or give /P the file itself"
    )


def _nodes_meant(name: str) -> set[int]:
    """The nodes that a DORINFO file's name could mean. Past 9, every BBS has its own way."""
    mark = name[7:-4]
    if mark == "0":
        return {0, 10}
    if len(mark) == 1 and mark.isalpha():
        is_enigma = name.startswith("DORINFO") and mark.islower()  # it writes 0 for 10, a for 11
        return {int(mark, 36) + is_enigma}
    bases = {10: "[0-9]+", 16: "[0-9A-Fa-f]+"}
    return {int(mark, base) for base, digits in bases.items() if re.fullmatch(digits, mark)}


def _some(names: list[str]) -> str:
    return ", ".join(names[:4]) + ", ..." * (len(names) > 4)
