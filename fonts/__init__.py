"""The CP437 fonts, as text that anyone can edit. `hal.bios.fonts` reads them."""
