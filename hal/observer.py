"""What a tool that looks inside the machine is told."""

from hal.device import Device
from hal.registers import Registers


class Observer:
    """Once given to `pc.observe`, it hears of every port access and interrupt.

    They may come from Python or from a CPU. `device` is None for a port that nothing answers.
    """

    def port_read(self, port: int, value: int, device: Device | None) -> None:
        """This is called after the device has answered."""

    def port_written(self, port: int, value: int, device: Device | None) -> None:
        """This is called before the device takes the byte, so its old state can still be seen."""

    def interrupt(self, number: int, regs: Registers, is_irq: bool) -> None:
        """This is called before the handler runs. `regs` will change, so copy what you keep."""
