"""What a program is, the one list of them, our two games, and DOS programs."""
