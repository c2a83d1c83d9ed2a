"""The two places where unicorn and a real CPU disagree on what is an instruction."""

import re

_PREFIX = rb"[\x26\x2e\x36\x3e\x64-\x67\xf0\xf2\xf3]"
_LONGEST = 15
# It is invalid, but unicorn aborts the whole process as it translates it.
_LOCKED_BIT_TEST = re.compile(rb"\xf0%b{0,11}\x0f[\xa3\xab\xb3\xba\xbb][\xc0-\xff]" % _PREFIX)
_PREFIXES_AT_END = re.compile(rb"%b*\Z" % _PREFIX)
# F6 /1 and F7 /1 are in no manual, but every x86 takes them for /0, which is TEST.
_OTHER_TEST = re.compile(rb"%b{0,11}[\xf6\xf7][\x08-\x0f\x48-\x4f\x88-\x8f\xc8-\xcf]" % _PREFIX)
TEST_BIT = 0x08


def locked_bit_tests(memory: bytearray, start: int, end: int) -> set[int]:
    """The addresses in or near a range at which LOCK and a bit test of a register may begin."""
    places: set[int] = set()
    for found in _LOCKED_BIT_TEST.finditer(memory, max(start - _LONGEST, 0), end + _LONGEST):
        lock = found.start() + found.group().rindex(0xF0, 0, -3)
        before = _PREFIXES_AT_END.search(memory, max(lock - _LONGEST, 0), lock)
        places.update(range(before.start() if before else lock, lock + 1))
    return places


def operand_byte_of_test(memory: bytearray, address: int) -> int | None:
    """Where the ModR/M byte is, if the instruction here is the undocumented TEST."""
    found = _OTHER_TEST.match(memory, address)
    return found.end() - 1 if found else None
