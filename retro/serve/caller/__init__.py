"""What runs in a caller's own process: the log-in, then the games."""
