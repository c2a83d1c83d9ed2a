"""What the PC's ROMs provide: video, keyboard, the time of day, the data area and the vectors."""
