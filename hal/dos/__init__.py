"""A small DOS 5, and the CPU that runs its programs on the machine's own devices."""
