"""Running as a door of a BBS."""
