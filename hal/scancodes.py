"""What the BIOS puts in the keyboard buffer for each key of the 101-key keyboard."""

SHIFT, CTRL, ALT = 0x02, 0x04, 0x08
GREY = 0xE0  # stands for the character of the separate cursor keys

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


def make_code(name: str) -> int:
    try:
        return MAKE_CODES[name.lower()]
    except KeyError:
        raise ValueError(f"a PC has no key named {name!r}") from None


def is_make_code(scan: int) -> bool:
    return scan == PAUSE or (scan >> 8 in (0, GREY) and 0 < scan & 0xFF < 0x80)


def keystroke(name: str) -> tuple[int, int]:
    """The buffer word and the shift flags for a character or a key's name."""
    name = name.lower() if name.lower() in NAMED else name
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
