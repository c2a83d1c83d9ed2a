"""COMMAND.COM: batch files, and the commands that are built into it."""
