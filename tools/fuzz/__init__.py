"""Fuzz targets for the parsers. docs/internals/limits.md says how to run them."""
