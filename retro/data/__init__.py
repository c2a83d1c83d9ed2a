"""The data folder: who a player is, the files that hold players, and their backups."""
