"""What keys and clicks have meant in each edition. A journal is replayed by its own.

Add an edition whenever the same input could lead to another coup than before.
"""

from dataclasses import dataclass, replace

from games.kit.call import Call


@dataclass(frozen=True)
class Edition:
    has_again: bool = False  # A repeats the last stake.
    has_controls: bool = False  # Esc backs out, Ctrl-L redraws, and clicks count.
    has_practice: bool = False  # T is a key, and its words in the menu move the others along.
    has_more_scores: bool = False  # Some keys turn the page of scores, and do not close it.
    ignores_held_keys: bool = False
    ignores_letters_in_numbers: bool = False
    rake_seconds: float = 0  # A click that comes meanwhile presses nothing.


_FIRST = Edition()  # release 0.1.0
_SECOND = replace(_FIRST, has_again=True, has_controls=True)  # release 0.2.0
_THIRD = replace(
    _SECOND,
    has_practice=True,
    has_more_scores=True,
    ignores_held_keys=True,
    ignores_letters_in_numbers=True,
    rake_seconds=0.6,
)
EDITIONS = {1: _FIRST, 2: _SECOND, 3: _THIRD}
LATEST = max(EDITIONS)


def of(call: Call) -> Edition:
    return EDITIONS[call.replay.edition if call.replay else LATEST]
