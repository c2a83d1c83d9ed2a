"""Targets for drop files, display files, card files and vector files."""

import atexit
import re
import tempfile
from binascii import crc32
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import numpy as np

from games.kit.door import display, dropfile
from games.kit.door.dropfolder import find_drop_file
from games.kit.local import cardfile
from hal.conformance import vectors
from tools.fuzz.harness import Target

JSON_WORDS = (
    *b'null true [] {} [ ] , : " -1 0.5 1e999 NaN 65536 99999999999999999999 "" "\\ud800"'.split(),
    b"\n",
)
_SAMPLES = Path(__file__).resolve().parents[2] / "tests/games/kit/samples/dropfiles"
_KINDS = dropfile.DORINFO, dropfile.DOOR_SYS, dropfile.DOOR32, dropfile.CHAIN, dropfile.BBSDEV
_NOW = datetime(1991, 9, 16, tzinfo=UTC)
_DROP_WORDS = (
    *b"COM1: GR -1 99999999999999999999 0001-01-01T00:00+23:59 \xff\xfe \xcc\x81 \x1b[2J".split(),
    *(b"\r\n", b"\r", b"\x1a", b"\0"),
)


@cache
def _scratch() -> Path:
    folder = tempfile.TemporaryDirectory(prefix="retro-fuzz-")
    atexit.register(folder.cleanup)
    return Path(folder.name)


def _file_of(data: bytes) -> Path:
    path = _scratch() / "input"
    path.unlink(missing_ok=True)  # Overwriting it would make some file systems wait for the disk.
    path.write_bytes(data)
    return path


def drop_file(data: bytes) -> None:
    path = _file_of(data)
    for kind in _KINDS:
        try:
            drop = dropfile.read_drop_file(path, kind, _NOW)
        except dropfile.DropFileError as error:
            assert str(error).isprintable() and re.search(r"line \d", str(error))
            continue
        assert drop.user and drop.name and 0 <= (drop.minutes or 0) < 1_000_000
        assert not re.search("[\0-\x1f\x7f-\x9f]", drop.user + drop.name + (drop.alias or ""))
        assert drop.handle is None or (drop.handle > 0 and drop.link != "local")


def drop_folder(data: bytes) -> None:
    """The first byte is the node's number. The rest gives the names of the files in its folder."""
    names = {name.decode()[:20] for name in re.findall(rb"\w[\w.]*\w", data[1:])[:8]}
    with tempfile.TemporaryDirectory(dir=_scratch()) as folder:
        for name in names:
            Path(folder, name).touch()
        with suppress(dropfile.DropFileError):
            path, kind = find_drop_file(folder, node=sum(data[:1]) or None)
            assert path.name in names and dropfile.kind_of(path.name) == kind


def display_file(data: bytes) -> None:
    for ansi in (True, False):
        shown = display.prepare(data, ansi=ansi)
        assert not re.search(rb"[\xff\x0c\x1a]|(?<!\r)\n", shown)
        assert ansi or b"\x1b" not in shown
        assert len(shown) <= (2 if ansi else 16) * len(data)


def card_file(data: bytes) -> None:
    content = cardfile.MAGIC + data
    try:
        pictures = cardfile.decode(content + crc32(content).to_bytes(4, "little"))
    except cardfile.CardFileError:
        return
    assert sum(picture.size for picture in pictures.values()) <= 2 * len(data)
    again = cardfile.decode(cardfile.encode(pictures))
    assert list(again) == list(pictures)
    assert all(np.array_equal(again[name], pictures[name]) for name in pictures)


def vector_file(data: bytes) -> None:
    try:
        cases = vectors.load(_file_of(data))
    except vectors.VectorError as error:
        assert str(error).isprintable()
        return
    assert len(cases) == sum(bool(line.strip()) for line in data.split(b"\n"))
    assert all(case.name.isprintable() and case.ops for case in cases)


def _card_seeds() -> list[bytes]:
    pictures = {"AS": np.eye(9, dtype=np.uint8), "b": np.full((1, 1), 255, np.uint8)}
    return [cardfile.encode(pictures)[len(cardfile.MAGIC) : -4]]


def _vector_seeds() -> list[bytes]:
    lines = [line for path in vectors.installed_files() for line in path.read_bytes().split(b"\n")]
    # The shortest line with each kind of op or field.
    lines.sort(key=len, reverse=True)
    shortest = {word: line for line in lines for word in re.findall(rb'\["[a-z-]+",|"\w+":', line)}
    return sorted({line for line in shortest.values() if len(line) < 2000})


TARGETS = {
    "dropfile": Target(
        drop_file, lambda: [it.read_bytes() for it in sorted(_SAMPLES.glob("*/*"))], _DROP_WORDS
    ),
    "dropfolder": Target(
        drop_folder,
        lambda: [b"\x0aDORINFOa.DEF DORINFO10.DEF dorinfo0.def door32.sys CHAIN.TXT"],
        (b" DORINFO", b".DEF ", b" DOOR.SYS "),
        longest=100,
    ),
    "display": Target(
        display_file,
        lambda: [b"\x1b[1mart\x1b[12C\n\xffCOMNT" + b"SAUCE00".ljust(128, b"\0")],
        (b"\x1b[", b"99C", b"\x1a", b"\r", b"\n", b"\f", b"SAUCE00", b"COMNT"),
    ),
    "cardfile": Target(card_file, _card_seeds, (b"\0\0", b"\1\0", b"\x80\x02", b"\xff\xff")),
    "vectors": Target(vector_file, _vector_seeds, JSON_WORDS, longest=2000),
}
