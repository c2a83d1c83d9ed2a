"""EGA Attribute Controller, port 3C0h. Left out: blinking in graphics modes."""

from hal.ega.chip import Chip

MODE_CONTROL, OVERSCAN, COLOUR_PLANE_ENABLE, PEL_PANNING = range(0x10, 0x14)
BLINK_ENABLE = 0x08


class AttributeController(Chip):
    def __init__(self) -> None:
        super().__init__(index_mask=0x1F)
        self.expects_data = False  # the flip-flop, which a read of the status port clears
        self.video_enabled = True  # Palette Address Source. While it is on, the palette is locked

    def write(self, value: int) -> None:
        if not self.expects_data:
            self.select(value)
            self.video_enabled = bool(value & 0x20)
        elif self.index >= MODE_CONTROL or not self.video_enabled:
            self.store(value)
        self.expects_data = not self.expects_data

    @property
    def graphics(self) -> bool:
        return bool(self.registers[MODE_CONTROL] & 0x01)

    @property
    def monochrome(self) -> bool:
        return bool(self.registers[MODE_CONTROL] & 0x02)

    @property
    def blinks(self) -> bool:
        return bool(self.registers[MODE_CONTROL] & BLINK_ENABLE)

    @property
    def plane_enable(self) -> int:
        return self.registers[COLOUR_PLANE_ENABLE] & 0x0F

    @property
    def pel_panning(self) -> int:
        return self.registers[PEL_PANNING] & 7

    @property
    def palette(self) -> bytearray:
        """What the 16 colours send to the monitor. With video off, all send the overscan colour."""
        if self.video_enabled:
            # Colour Plane Enable applies here too, for a pointer that is laid over the frame.
            registers, enabled = self.registers, self.plane_enable
            return bytearray([registers[colour & enabled] for colour in range(16)])
        return self.registers[OVERSCAN : OVERSCAN + 1] * 16
