"""The functions of INT 21h, a module for each group. Each has a table of them by AH."""
