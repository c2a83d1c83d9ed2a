"""The source of the programs for a real DOS PC, and the tool that builds them."""
