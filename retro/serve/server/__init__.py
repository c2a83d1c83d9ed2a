"""The server: it listens, and gives each caller a process."""
