"""The results, by device, with the authority for each case."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from hal.conformance.vectors import Case

DEVICES = (
    *("EGA", "Video BIOS", "Mouse", "Keyboard", "Timer", "Speaker", "FOSSIL"),
    *("8259", "UART", "System"),
)
_EMULATORS = {"dosbox-ega": "DOSBox", "dosbox-vga": "DOSBox", "qemu-vga": "QEMU"}
_BY_GROUP = {"pic": "8259", "uart": "UART", "bios": "System", "keyboard": "Keyboard"}
# Any other case's ops show its device. INT 10h does not count, as nearly all cases set a mode.
_SIGNS: dict[str, list[tuple[object, ...]]] = {
    "FOSSIL": [("int", 0x14)],
    "Mouse": [("int", 0x33)],
    "Keyboard": [("int", 0x16), ("key",)],
    "Speaker": [("pitch",)],
    "Timer": [("int", 0x1A), ("read", 0x46C), ("out", 0x43), ("out", 0x61)],
}


class Result(NamedTuple):
    case: Case
    mismatch: str | None


def device(case: Case) -> str:
    if case.group in _BY_GROUP:
        return _BY_GROUP[case.group]
    for name, signs in _SIGNS.items():
        if any(op[: len(sign)] == sign for op in case.ops for sign in signs):
            return name
    return "Video BIOS" if case.group.startswith(("int10", "mode-set")) else "EGA"


def authority(case: Case) -> str:
    return " + ".join(_EMULATORS.get(name, name) for name in case.oracle) or "not stated"


def report(results: list[Result]) -> Iterator[str]:
    """Every case under its device; then the totals, and the mismatches where they are seen."""
    by_device: dict[str, list[Result]] = {name: [] for name in DEVICES}
    for result in results:
        by_device[device(result.case)].append(result)
    by_device = {name: found for name, found in by_device.items() if found}
    for name, found in by_device.items():
        yield name
        for case, mismatch in found:
            yield f"  {'FAIL' if mismatch else 'ok':<6}{case.name:<68} {authority(case)}"
        yield ""
    for name, found in by_device.items():
        counts = Counter(authority(case) for case, _ in found).most_common()
        sources = ", ".join(f"{source} {count}" for source, count in counts)
        yield f"{name:<11}{_matches(found):>4} of {len(found):<4} {sources}"
    yield ""
    yield from (f"FAIL {case.name}: {mismatch}" for case, mismatch in results if mismatch)
    yield f"{_matches(results)} of {len(results)} cases match"


def _matches(results: list[Result]) -> int:
    return sum(mismatch is None for _, mismatch in results)
