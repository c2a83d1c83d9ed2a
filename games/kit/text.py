"""The text in a file, however the user's editor saved it."""


def decode(content: bytes, legacy: str = "cp437") -> str:
    """`legacy` is the 8-bit character set of a file that is neither UTF-8 nor UTF-16."""
    from charset_normalizer import from_bytes

    best = from_bytes(content, cp_isolation=["utf_8", "utf_16", "utf_16_le", "utf_16_be", legacy])
    return str(best.best() or content.decode(legacy, "replace"))
