"""Runs cases on another PC, through RPROBE at the far end of a line. See docs/probe.md."""
