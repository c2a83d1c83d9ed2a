"""What CONFIG.SYS loaded: the mouse driver, the FOSSIL driver and the ANSI console."""
