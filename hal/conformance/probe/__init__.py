"""Runs cases on another PC, through RPROBE at the end of a line. See docs/program/probe.md."""
