"""Every target, by name."""

from tools.fuzz import dos, files, journals, kit, streams, terminals, tiles

TARGETS = terminals.TARGETS | streams.TARGETS | tiles.TARGETS | files.TARGETS | journals.TARGETS
TARGETS |= kit.TARGETS | dos.TARGETS
