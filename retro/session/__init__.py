"""From a command's options to a running program: the line, the screen, the limits, the end."""
