"""Every target, by name."""

from tools.fuzz import dos, files, journals, kit, rterm, serve, streams, terminals, tiles, web

TARGETS = terminals.TARGETS | streams.TARGETS | tiles.TARGETS | files.TARGETS | journals.TARGETS
TARGETS |= kit.TARGETS | dos.TARGETS | rterm.TARGETS | serve.TARGETS | web.TARGETS
