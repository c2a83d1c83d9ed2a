"""Vector files: a case on each line, in JSON. See docs/internals/formats.md."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from hal import Key
from hal.registers import HALVES, WORDS

VERSION = 1  # a case that names no version has this one
LARGEST_FILE = 16 << 20
LONGEST_LINE = 1 << 20
LONGEST_SPAN = 0x20000  # bytes that one op moves
LONGEST_CASE = 120  # seconds on the virtual clock
FLAGS = ("zero", "carry")

Op = tuple[Any, ...]  # its kind, then arguments that have been checked


class VectorError(Exception):
    """A vector file cannot be used. The message names the file and the line."""


class Case(NamedTuple):
    name: str
    group: str
    oracle: tuple[str, ...]  # where the expected values come from
    ops: tuple[Op, ...]
    baud: int | None = None
    shape: tuple[int, ...] = ()  # of the last frame, if there is a digest of it
    rgb_sha256: str | None = None


def installed_files() -> list[Path]:
    return sorted(Path(__file__).with_name("cases").glob("*.jsonl"))


def load(path: Path) -> list[Case]:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise VectorError(f"cannot read {path}: {error.strerror}; give a vector file") from None
    if len(content) > LARGEST_FILE:
        raise VectorError(f"{path} is larger than {LARGEST_FILE >> 20} MB; split it")
    cases = []
    for number, line in enumerate(content.split(b"\n"), 1):
        try:
            if line.strip():
                cases.append(parse(_json(line)))
        except ValueError as error:
            raise VectorError(f"{path}, line {number}: {error}") from None
    if not cases:
        raise VectorError(f"{path} holds no cases; give one on each line, in JSON")
    return cases


def parse(fields: object) -> Case:
    """Raises ValueError for anything that is not a case."""
    if not isinstance(fields, dict):
        raise ValueError('a case is a JSON object with "name" and "ops"')
    if fields.get("version", VERSION) != VERSION:
        raise ValueError("this case is in another version of the format; upgrade retro-hal")
    name, ops, oracle = fields.get("name"), fields.get("ops"), fields.get("oracle", [])
    group = fields.get("group", "")
    if not is_label(name) or not name or not is_label(group):
        raise ValueError('"name" must be a line of text, and so must "group"')
    if not isinstance(oracle, list) or not all(map(is_label, oracle)):
        raise ValueError('"oracle" must be a list of names, such as ["dosbox-ega"]')
    if not isinstance(ops, list) or not ops:
        raise ValueError('"ops" must be a list of ops, and not empty')
    checked = []
    for place, op in enumerate(ops):
        try:
            checked.append(_op(op))
        except ValueError as error:
            raise ValueError(f"op {place}: {error}") from None
    baud = _number(22)(fields.get("baud", 0)) or None
    case = Case(str(name), group, tuple(oracle), tuple(checked), baud)
    if "rgb_sha256" not in fields:
        return case
    shape, digest = fields.get("shape"), _data(fields["rgb_sha256"])
    if not isinstance(shape, list) or len(shape) != 3 or len(digest) != 32:
        raise ValueError('a frame needs "shape": [height, width, 3] and 64 digits of "rgb_sha256"')
    return case._replace(shape=tuple(map(_word, shape)), rgb_sha256=digest.hex())


def dump(case: Case) -> str:
    """The line that `load` reads as this case."""
    fields = {name: value for name, value in case._asdict().items() if value}
    return json.dumps({"version": VERSION} | fields, separators=(",", ":"), default=bytes.hex)


def _json(line: bytes) -> object:
    if len(line) > LONGEST_LINE:
        raise ValueError(f"the line is longer than {LONGEST_LINE >> 20} MB; split the case")
    try:
        return json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        raise ValueError("this is not JSON; give one whole case on each line") from None


def is_label(value: object) -> bool:
    return isinstance(value, str) and value.isprintable() and len(value) <= 200


def _refusal(value: object, wanted: str) -> ValueError:
    shown = "a list" if isinstance(value, list) else "an object" if isinstance(value, dict) else ""
    return ValueError(f"{shown or json.dumps(value)[:40]} is not {wanted}")


def _number(bits: int) -> Callable[[object], int]:
    def check(value: object) -> int:
        if isinstance(value, str) and re.fullmatch("[0-9A-Fa-f]{1,8}h", value):
            value = int(value[:-1], 16)
        if type(value) is not int or value >> bits:
            raise _refusal(value, f"a number from 0 to {(1 << bits) - 1}")
        return value

    return check


_bit, _byte, _word, _address = _number(1), _number(8), _number(16), _number(24)


def _amount(most: int) -> Callable[[object], float]:
    def check(value: object) -> float:
        if not isinstance(value, int | float) or not 0 <= value <= most:
            raise _refusal(value, f"a number from 0 to {most}")
        return value

    return check


def _one_of(*names: str) -> Callable[[object], str]:
    def check(value: object) -> str:
        if value not in names:
            raise _refusal(value, f"one of {', '.join(names)}")
        return str(value)

    return check


def _data(value: object) -> bytes:
    try:
        if isinstance(value, str) and len(data := bytes.fromhex(value)) <= LONGEST_SPAN:
            return data
    except ValueError:
        pass
    raise _refusal(value, f"up to {LONGEST_SPAN >> 10} KB in pairs of hex digits")


def _key(value: object) -> Key:
    if not isinstance(value, str) or len(value) > 40:
        raise _refusal(value, "the name of a key")
    return Key.of(value)


def _registers(value: object, *extra: str) -> list[tuple[str, int, object]]:
    """Each register that an op names, with its width in bits and the value given for it."""
    if not isinstance(value, dict):
        raise _refusal(value, 'a set of registers, such as {"ax": 16}')
    widths = dict.fromkeys(WORDS, 16) | dict.fromkeys(HALVES, 8) | dict.fromkeys(extra, 1)
    return [(_one_of(*widths)(name), widths[name], given) for name, given in value.items()]


def _inputs(value: object) -> dict[str, int]:
    return {name: _number(bits)(given) for name, bits, given in _registers(value, "routine")}


def _outputs(value: object) -> dict[str, tuple[int, int]]:
    wanted = {}
    for name, bits, given in _registers(value, *FLAGS):
        pair = given if isinstance(given, list) and len(given) == 2 else [given, (1 << bits) - 1]
        wanted[name] = _number(bits)(pair[0]), _number(bits)(pair[1])
    return wanted


def _calls(value: object) -> list[dict[str, tuple[int, int]]]:
    if not isinstance(value, list):
        raise _refusal(value, "a list with the registers of each call")
    return [_outputs(call) for call in value]


def _last_op(value: object) -> Op:
    if isinstance(value, list) and value[:1] == ["ends"]:
        raise ValueError("one ends cannot hold another")
    return _op(value)


_ARGUMENTS: dict[str, tuple[Callable[[object], object], ...]] = {
    "out": (_word, _byte),
    "in": (_word, _byte, _byte),
    "write": (_address, _data),
    "read": (_address, _data),
    "int": (_byte, _inputs, _outputs),
    "copy": (_address, _address, _number(17)),
    "wait": (_amount(LONGEST_CASE),),
    "key": (_key,),
    "mouse": (_word, _word, _number(3)),
    "called": (_calls,),
    "pixels": (_word, _word, _data),
    "pitch": (_amount(20_000),),
    "far-write": (_data,),
    "far-read": (_data,),
    "far-set": (_one_of("dtr", "rts"), _bit),
    "far-sees": (_one_of("dcd", "cts"), _bit),
    "ends": (_one_of("Hangup", "Quit"), _last_op),
}


def _op(value: object) -> Op:
    if not isinstance(value, list) or not value:
        raise _refusal(value, 'an op, such as ["out", 964, 2]')
    kind = _one_of(*_ARGUMENTS)(value[0])
    checks = _ARGUMENTS[kind]
    if len(value) != 1 + len(checks):
        raise ValueError(f"{kind} takes {len(checks)} arguments, not {len(value) - 1}")
    return kind, *(check(given) for check, given in zip(checks, value[1:], strict=True))
