"""The text in a file, however the user's editor saved it."""

import math


def decode(content: bytes, legacy: str = "cp437") -> str:
    """`legacy` is the 8-bit character set of a file that is not Unicode, such as "cp1252"."""
    if content.isascii() and b"\0" not in content:
        return content.decode()
    # Loading it takes as long as starting Python, and most calls to a door need only ASCII.
    from charset_normalizer import from_bytes

    likeliest_first = ["utf_32", "utf_16", "utf_8", legacy, "utf_16_le", "utf_16_be"]
    # The library ranks readings by how much they look like prose, which art and names do not.
    # So none is ruled out, and they are ranked by their blanks, of which a wrong one has fewer.
    readings = from_bytes(content, cp_isolation=likeliest_first, threshold=math.inf)
    texts = [str(it) for it in sorted(readings, key=lambda it: likeliest_first.index(it.encoding))]
    return max(texts, key=_share_of_blanks, default=content.decode(legacy, "replace"))


def _share_of_blanks(text: str) -> float:
    return sum(map(text.count, " \r\n")) / (len(text) or 1)
