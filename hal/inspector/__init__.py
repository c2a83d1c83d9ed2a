"""A look inside a running machine: its video memory, registers, ports and interrupts."""
