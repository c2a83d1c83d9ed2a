"""The results, by device, with the authority for each case: as text, and as JUnit XML."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from hal.conformance.dos_cases import DosCase
from hal.conformance.vectors import Case

DEVICES = (
    *("EGA", "Video BIOS", "Mouse", "Keyboard", "Timer", "Speaker", "FOSSIL"),
    *("8259", "UART", "System", "CPU", "EMS", "DOS kernel", "DOS files", "SHARE", "DOS shell"),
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

AnyCase = Case | DosCase


class Result(NamedTuple):
    case: AnyCase
    mismatch: str | None = None
    skipped: str | None = None  # why it was not run
    where: str = ""  # the op for which it was skipped

    @property
    def matches(self) -> bool:
        return not (self.mismatch or self.skipped)


def device(case: AnyCase) -> str:
    if isinstance(case, DosCase):
        return case.device
    if case.group in _BY_GROUP:
        return _BY_GROUP[case.group]
    for name, signs in _SIGNS.items():
        if any(op[: len(sign)] == sign for op in case.ops for sign in signs):
            return name
    return "Video BIOS" if case.group.startswith(("int10", "mode-set")) else "EGA"


def authority(case: AnyCase) -> str:
    return " + ".join(_EMULATORS.get(name, name) for name in case.oracle) or "not stated"


def report(
    results: Sequence[Result], known: Collection[str] = (), lists_all: bool = False
) -> Iterator[str]:
    """The totals for each device, and then the failures that are not `known`."""
    ran = _by_device([result for result in results if not result.skipped])
    for reason, count in Counter(it.skipped for it in results if it.skipped).items():
        yield f"Skipped {count}: {reason}"
        if lists_all:
            yield from (
                f"  skip  {it.case.name:<68} {it.where}".rstrip()
                for it in results
                if it.skipped == reason
            )
    if any(result.skipped for result in results):
        yield ""
    for name, found in ran.items() if lists_all else ():
        yield name
        for case, mismatch, *_ in found:
            mark = "ok" if not mismatch else "known" if case.name in known else "FAIL"
            yield f"  {mark:<6}{case.name:<68} {authority(case)}"
        yield ""
    for name, found in ran.items():
        counts = Counter(authority(result.case) for result in found).most_common()
        sources = ", ".join(f"{source} {count}" for source, count in counts) * lists_all
        yield f"{name:<11}{_matches(found):>4} of {len(found):<4} {sources}".rstrip()
    yield ""
    for result in results:
        if result.mismatch and result.case.name not in known:
            yield f"FAIL {result.case.name}: {_printable(result.mismatch)}"
        elif result.matches and result.case.name in known:
            yield f"FIXED {result.case.name}: it matches now; take it off the known failures"
    others = [
        (sum(bool(it.mismatch) and it.case.name in known for it in results), "known to fail"),
        (sum(bool(it.skipped) for it in results), "skipped"),
    ]
    total = f"{_matches(results)} of {sum(map(len, ran.values()))} cases match"
    yield total + "".join(f", {count} {what}" for count, what in others if count)


def junit(results: Sequence[Result], known: Collection[str] = ()) -> bytes:
    """A suite for each device. A known failure counts as skipped, as pytest's xfail does."""
    root = ElementTree.Element("testsuites", name="retro conformance")
    for name, found in _by_device(results).items():
        suite = ElementTree.SubElement(root, "testsuite", name=name)
        for case, mismatch, skipped, _ in found:
            test = ElementTree.SubElement(suite, "testcase", classname=name, name=case.name)
            if mismatch and case.name not in known:
                failure = ElementTree.SubElement(test, "failure", message=_printable(mismatch))
                failure.text = f"{_printable(mismatch)} (authority: {authority(case)})"
            elif mismatch or skipped:
                why = skipped or f"known failure: {mismatch}"
                ElementTree.SubElement(test, "skipped", message=_printable(why))
    for element in (root, *root):
        tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
        element.attrib |= {key: str(len(list(element.iter(tag)))) for key, tag in tags.items()}
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _by_device(results: Sequence[Result]) -> dict[str, list[Result]]:
    by_device: dict[str, list[Result]] = {name: [] for name in DEVICES}
    for result in results:
        by_device[device(result.case)].append(result)
    return {name: found for name, found in by_device.items() if found}


def _matches(results: Sequence[Result]) -> int:
    return sum(result.matches for result in results)


def _printable(text: str) -> str:
    """Another implementation wrote part of it, so it could hold anything."""
    return "".join(char if char.isprintable() else " " for char in text[:300])
