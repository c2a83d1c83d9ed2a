"""The keys of the 101-key keyboard: their make codes, and their words in the BIOS buffer."""

from functools import cache

SHIFT, CTRL, ALT = 0x02, 0x04, 0x08
NUM_LOCK, CAPS_LOCK, INSERT = 0x20, 0x40, 0x80
GREY = 0xE0  # the prefix of the keys that the 84-key keyboard lacks, and a cursor key's character
ENHANCED_ONLY = 0xF0  # as a character, it hides a keystroke from INT 16h's old functions

_ROWS = (
    (0x02, "1234567890-=", "!@#$%^&*()_+"),
    (0x10, "qwertyuiop[]", "QWERTYUIOP{}"),
    (0x1E, "asdfghjkl;'`", 'ASDFGHJKL:"~'),
    (0x2B, "\\zxcvbnm,./", "|ZXCVBNM<>?"),
    (0x39, " ", ""),
)
_SCAN_OF = {
    character: first + place
    for first, *cases in _ROWS
    for case in cases
    for place, character in enumerate(case)
}
_SHIFTED = "".join(shifted for _, _, shifted in _ROWS)
_WITH_SHIFT = {a: b for _, plain, shifted in _ROWS for a, b in zip(plain, shifted, strict=False)}


def _grey(plain: int, with_ctrl: int) -> tuple[int, int, int, int]:
    return plain << 8 | GREY, plain << 8 | GREY, with_ctrl << 8 | GREY, plain + 0x50 << 8


# Plain, with Shift, with Ctrl, with Alt.
NAMED: dict[str, tuple[int, int, int, int]] = {
    "escape": (0x011B, 0x011B, 0x011B, 0x0100),
    "backspace": (0x0E08, 0x0E08, 0x0E7F, 0x0E00),
    "tab": (0x0F09, 0x0F00, 0x9400, 0xA500),
    "enter": (0x1C0D, 0x1C0D, 0x1C0A, 0x1C00),
    "space": (0x3920, 0x3920, 0x3920, 0x3920),
    "home": _grey(0x47, 0x77),
    "up": _grey(0x48, 0x8D),
    "pageup": _grey(0x49, 0x84),
    "left": _grey(0x4B, 0x73),
    "right": _grey(0x4D, 0x74),
    "end": _grey(0x4F, 0x75),
    "down": _grey(0x50, 0x91),
    "pagedown": _grey(0x51, 0x76),
    "insert": _grey(0x52, 0x92),
    "delete": _grey(0x53, 0x93),
    **{
        f"f{n + 1}": (0x3B + n << 8, 0x54 + n << 8, 0x5E + n << 8, 0x68 + n << 8) for n in range(10)
    },
    "f11": (0x8500, 0x8700, 0x8900, 0x8B00),
    "f12": (0x8600, 0x8800, 0x8A00, 0x8C00),
}
_CONTROL_KEYS = {"\x1b": "escape", "\b": "backspace", "\t": "tab", "\r": "enter", " ": "space"}
_MODIFIERS = {"shift+": SHIFT, "ctrl+": CTRL, "alt+": ALT}

PAUSE = 0xE11D  # it sends six bytes, of which these are the first two, and no break code
MAKE_CODES = {
    **_SCAN_OF,
    **{name: GREY << 8 | word >> 8 for name, (word, *_) in NAMED.items() if word & 0xFF == GREY},
    **{name: word >> 8 for name, (word, *_) in NAMED.items() if word & 0xFF != GREY},
    **{f"keypad {legend}": 0x47 + place for place, legend in enumerate("789-456+1230.")},
    "keypad *": 0x37,
    "keypad /": 0xE035,
    "keypad enter": 0xE01C,
    "f11": 0x57,
    "f12": 0x58,
    "shift": 0x2A,
    "ctrl": 0x1D,
    "alt": 0x38,
    "right shift": 0x36,
    "right ctrl": 0xE01D,
    "right alt": 0xE038,
    "caps lock": 0x3A,
    "num lock": 0x45,
    "scroll lock": 0x46,
    "print screen": 0xE037,
    "pause": PAUSE,
}


KEYPAD_DIGITS = {MAKE_CODES[f"keypad {digit}"]: digit for digit in range(10)}
_FOREIGN_KEY = 0x56  # the 102nd key, which is said to type whatever the US layout lacks
_OTHER_WORDS = {
    0x37: (0x372A, 0x372A, 0x9600, 0x37F0),
    0x4A: (0x4A2D, 0x4A2D, 0x8E00, 0x4AF0),
    0x4C: (0x4CF0, 0x4C35, 0x8F00, 0),
    0x4E: (0x4E2B, 0x4E2B, 0x9000, 0x4EF0),
    _FOREIGN_KEY: (0x565C, 0x567C, 0, 0),
    0xE01C: (0xE00D, 0xE00D, 0xE00A, 0xA600),
    0xE035: (0xE02F, 0xE02F, 0x9500, 0xA400),
    0xE037: (0, 0, 0x7200, 0),
}
_COLUMNS = (0, SHIFT, CTRL, ALT)


@cache
def _words() -> dict[int, tuple[int, ...]]:
    """For each make code, its word when plain, with Shift, with Ctrl and with Alt."""
    words: dict[int, tuple[int, ...]] = {}
    for name in (*_WITH_SHIFT, *NAMED):
        *others, alt = (_code(name, shift) for shift in _COLUMNS)
        is_new = alt < 0x3600 and not (len(name) == 1 and name.isalpha())
        words[MAKE_CODES[name]] = (*others, alt | ENHANCED_ONLY * is_new)
    words[0x39] = NAMED["space"]
    for place, legend in enumerate("789-456+1230."):
        scan = 0x47 + place
        if grey := words.get(GREY << 8 | scan):
            words[scan] = scan << 8, scan << 8 | ord(legend), grey[2] & 0xFF00, 0
    return words | _OTHER_WORDS


def translate(scan: int, flags: int) -> int:
    """The word for a key in the US layout, under these shift flags; 0 if it gives none."""
    words = _words().get(scan, (0, 0, 0, 0))
    if flags & (ALT | CTRL):
        return words[3 if flags & ALT else 2]
    is_letter = "a" <= chr(words[0] & 0xFF) <= "z"
    lock = CAPS_LOCK if is_letter else NUM_LOCK if 0x47 <= scan <= 0x53 else 0
    return words[bool(flags & (SHIFT | 0x01)) != bool(flags & lock)]


@cache
def _keys_by_word() -> dict[int, int]:
    return {word: scan for scan, words in _words().items() for word in words}


def key_that_gives(code: int) -> int:
    """The make code of the key behind a word of the buffer."""
    fallback = code >> 8 if 0 < code >> 8 <= 0x58 else _FOREIGN_KEY
    return _keys_by_word().get(code, fallback)


def make_code(name: str) -> int:
    try:
        return MAKE_CODES[_checked(name).lower()]
    except KeyError:
        raise ValueError(f"a PC has no key named {name!r}") from None


def _checked(name: str) -> str:
    if not isinstance(name, str):
        raise TypeError(f"a key's name must be a str, not {name!r}")
    return name


def is_make_code(scan: int) -> bool:
    return scan == PAUSE or (scan >> 8 in (0, GREY) and 0 < scan & 0xFF < 0x80)


def keystroke(name: str) -> tuple[int, int]:
    """The buffer word and the shift flags for a character or a key's name."""
    name = name.lower() if _checked(name).lower() in NAMED else name
    for prefix, flag in _MODIFIERS.items():
        if name.lower().startswith(prefix):
            _, shift = keystroke(name[len(prefix) :])
            return _code(name.rpartition("+")[2].lower() or "+", shift | flag), shift | flag
    if len(name) == 1 and "\x01" <= name <= "\x1f" and name not in _CONTROL_KEYS:
        return keystroke("ctrl+" + chr(ord(name) + 0x40).lower())
    shift = SHIFT if len(name) == 1 and name in _SHIFTED else 0
    return _code(name, shift), shift


def _code(name: str, shift: int) -> int:
    name = _CONTROL_KEYS.get(name, name)
    if name in NAMED:
        return NAMED[name][3 if shift & ALT else 2 if shift & CTRL else 1 if shift & SHIFT else 0]
    try:
        (character,) = (_WITH_SHIFT.get(name, name) if shift & SHIFT else name).encode("cp437")
    except ValueError:
        raise ValueError(f"no key on a PC gives {name!r}") from None
    # A character that the US layout lacks has no scan code, as when typed with Alt and digits.
    scan = _SCAN_OF.get(name, 0)
    if shift & ALT:
        return (scan + 0x76 if 0x02 <= scan <= 0x0D else scan) << 8
    if shift & CTRL:  # only the keys that bear @ to _ give anything, whether shifted or not
        for legend in (name, _WITH_SHIFT.get(name, name)):
            if "@" <= legend <= "_":
                return scan << 8 | ord(legend) & 0x1F
        return 0
    return scan << 8 | character
