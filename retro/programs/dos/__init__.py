"""DOS programs and doors, as programs that a session can run."""
