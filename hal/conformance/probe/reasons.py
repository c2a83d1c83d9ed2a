"""Why cases are skipped, in the words of the report."""

from enum import Enum


class Reason(Enum):
    MONITOR = "could change the sync, and so harm a monitor"
    OWN_PORT = "would take RPROBE's own port or its interrupt away"
    TIMER = "would change the timer that refreshes memory, or the one that times the waits"
    KEYS = "could lock the keyboard, print or restart the PC"
    MEMORY = "would reach memory that is not set aside for cases"
    HANDLER = "would leave a routine or a pointer with a driver"
    UNKNOWN = "uses a port or a call that is not known to be harmless"
    INPUT = "needs someone at the keyboard or the mouse"
    SENSES = "needs the picture or the sound, which no program can read back"
    CALENDAR = "reads or sets the PC's own calendar"
    NO_MOUSE = "needs a mouse driver; load one before RPROBE"
    NO_COM1 = "needs a UART at 3F8h that nothing uses, and RPROBE on COM2"
    NO_SCRATCH = "needs 50000h-5FFFFh free; that takes 384 KB, and few resident programs"
    TOO_LARGE = "is larger than RPROBE's 64 KB, with what it reads; split it"
