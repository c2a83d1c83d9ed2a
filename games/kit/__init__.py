"""The units that a 1991 author linked into a game. docs/library.md lists the public names."""
