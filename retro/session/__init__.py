"""From a command's plan to a running program: the line, the screen, the limits, the ending."""
