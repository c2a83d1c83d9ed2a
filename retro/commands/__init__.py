"""One module a command: `configure(parser)` adds its options, and `run(args)` does it.

argparse's Namespace stops here. A command that plays programs turns it into a `Plan`.
"""
