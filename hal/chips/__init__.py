"""The chips of the system board, one file each."""
