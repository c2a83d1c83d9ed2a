"""The units that a 1991 author linked into a game. docs/program/ lists the public names."""
