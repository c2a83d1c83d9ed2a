"""File names of eight characters and three, and the wildcards that match them."""

import re
import unicodedata
from collections.abc import Iterator

# Windows takes some of these for devices in any folder, so no file may have such a name.
DEVICES = frozenset(
    ["CON", "NUL", "AUX", "PRN", "CLOCK$", "EMMXXXX0", "CONIN$", "CONOUT$"]
    + [f"{kind}{number}" for kind in ("COM", "LPT") for number in "123456789²"]
)

_LETTERS = bytes(range(0x21, 0x7F)).decode() + bytes(range(0x80, 0x100)).decode("cp437")
_ALLOWED = frozenset(_LETTERS) - frozenset('"*+,./:;<=>?[\\]|')
_CAPITALS = {ord(it): it.upper() for it in _LETTERS if it.upper() in _ALLOWED}
_IN_PATTERNS = _ALLOWED | frozenset("*?")
_PART = rb'([^\0- ."/\\\[\]:|<>+=;,]*)'
_FCB = re.compile(rb"[ \t]*(?:([A-Za-z]):)?%b(?:\.%b)?" % (_PART, _PART))
_FCB_AFTER_SEPARATOR = re.compile(rb"[ \t]*[:;,=+]?" + _FCB.pattern)


def upper(text: str) -> str:
    """Only letters whose capital is in code page 437 change."""
    return text.translate(_CAPITALS)


def shortened(text: str, wildcards: bool = False) -> str | None:
    """A name as DOS reads it: in capitals, and cut to 8.3. None if DOS would refuse it."""
    stem, _, extension = upper(text).partition(".")
    stem, extension = stem[:8].rstrip(" "), extension.removesuffix(".")[:3].rstrip(" ")
    allowed = _IN_PATTERNS if wildcards else _ALLOWED
    if not stem or stem[0] == " " or not allowed.issuperset((stem + extension).replace(" ", "")):
        return None
    if "." in upper(text).partition(".")[2].rstrip("."):
        return None
    return f"{stem}.{extension}" if extension else stem


def device_in(name: str) -> str | None:
    stem = name.partition(".")[0]
    return stem if stem in DEVICES else None


def own_name(host_name: str) -> str | None:
    """The DOS name of a host's file, if it needs no alias."""
    name = upper(unicodedata.normalize("NFC", host_name))
    return name if shortened(name) == name and not device_in(name) else None


def aliases(host_name: str) -> Iterator[str]:
    """LONGNA~1.TXT, LONGNA~2.TXT and so on."""
    text = upper(unicodedata.normalize("NFC", host_name)).replace(" ", "").lstrip(".")
    stem, _, extension = text.rpartition(".") if "." in text else (text, "", "")
    stem, extension = (
        "".join(char if char in _ALLOWED else "_" for char in part.replace(".", ""))
        for part in (stem, extension)
    )
    for number in range(1, 10_000_000):
        yield f"{stem[: 7 - len(str(number))]}~{number}.{extension[:3]}".removesuffix(".")


def padded(name: str) -> str:
    """The eleven characters of a directory entry or an FCB, with each * spread into ?s."""
    stem, _, extension = (name, "", "") if name in (".", "..") else name.partition(".")
    parts = ((stem, 8), (extension, 3))
    return "".join(re.sub(r"\*.*", "?" * size, part)[:size].ljust(size) for part, size in parts)


def unpadded(eleven: str) -> str:
    return f"{eleven[:8].rstrip(' ')}.{eleven[8:].rstrip(' ')}".removesuffix(".")


def matches(pattern: str, name: str) -> bool:
    """`pattern` is padded."""
    return all(want in ("?", have) for want, have in zip(pattern, padded(name), strict=True))


def renamed(name: str, pattern: str) -> str:
    """What REN and COPY make of `name`, given a new name with wildcards."""
    pairs = zip(padded(pattern), padded(name), strict=True)
    return unpadded("".join(old if new == "?" else new for new, old in pairs))


def has_wildcards(text: str) -> bool:
    return "*" in text or "?" in text


def parse_for_fcb(
    text: bytes, skips_separator: bool = True
) -> tuple[int, str | None, str | None, int]:
    """The drive (A: is 1, none is 0), the two padded parts of the name, and the bytes used."""
    found = (_FCB_AFTER_SEPARATOR if skips_separator else _FCB).match(text)
    assert found  # every part is optional
    drive, stem, extension = (
        None if it is None else upper(it.decode("cp437")) for it in found.groups()
    )
    return (
        ord(drive) - ord("@") if drive else 0,
        padded(stem)[:8] if stem else None,
        None if extension is None else padded(f"X.{extension}")[8:],
        found.end(),
    )


def fcb_for(word: bytes) -> bytes:
    """The 16 bytes that a shell puts in a PSP for one of the first two arguments."""
    drive, stem, extension, _ = parse_for_fcb(word)
    return bytes([drive]) + f"{stem or '':8}{extension or '':3}".encode("cp437") + bytes(4)
