"""Drive C:, which is a folder of the host, and the files that are open on it."""
