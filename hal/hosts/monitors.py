"""The monitors that a window can imitate."""

MONITORS = "sharp", "crt", "amber", "green"
