"""For a program that uses the PC's own screen, keyboard, mouse and speaker."""
