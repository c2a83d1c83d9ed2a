"""What a password must be, and the scrypt hash that is kept in its place.

Every door loads this module, so OpenSSL's 4 MB are loaded only when a password is hashed.
"""

import os
from typing import NamedTuple

SHORTEST, LONGEST = 8, 64
RULE = f"{SHORTEST} to {LONGEST} ASCII letters, digits, spaces or signs"
_MOST_MEMORY = 64 << 20
_MOST_WORK = 1 << 23  # The most for n * r * p, so that a damaged row cannot take hours.


class Cost(NamedTuple):
    """scrypt's parameters. It takes 128 * n * r bytes, and `p` multiplies only the time."""

    n: int = 1 << 14
    r: int = 8
    p: int = 5


STANDARD_COST = Cost()


class Hash(NamedTuple):
    salt: bytes
    cost: Cost
    digest: bytes

    @classmethod
    def of(cls, password: str, cost: Cost = STANDARD_COST) -> "Hash":
        salt = os.urandom(16)
        return cls(salt, cost, _scrypt(password, salt, cost))

    def of_another(self, password: str) -> "Hash":
        """With the same salt and cost, so that the two can be compared."""
        return self._replace(digest=_scrypt(password, self.salt, self.cost))

    def matches(self, password: str) -> bool:
        import hmac

        return hmac.compare_digest(_scrypt(password, self.salt, self.cost), self.digest)

    @property
    def is_usable(self) -> bool:
        """Whether values read from a file can be given to scrypt."""
        n, r, p = self.cost
        return (
            all(isinstance(value, bytes) for value in (self.salt, self.digest))
            and all(isinstance(value, int) and value > 0 for value in self.cost)
            and n.bit_count() == 1
            and 1 < n.bit_length() <= 16 * r
            and 128 * r * (n + p + 2) <= _MOST_MEMORY
            and n * r * p <= _MOST_WORK
        )


def is_acceptable(password: str) -> bool:
    # Beyond ASCII, the same keys send different bytes from one terminal to the next.
    return SHORTEST <= len(password) <= LONGEST and password.isascii() and password.isprintable()


def _scrypt(password: str, salt: bytes, cost: Cost) -> bytes:
    import hashlib

    n, r, p = cost
    return hashlib.scrypt(
        password.encode(), salt=salt, n=n, r=r, p=p, maxmem=_MOST_MEMORY, dklen=32
    )
