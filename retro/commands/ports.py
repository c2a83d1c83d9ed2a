"""List this computer's serial ports, by the names that --line takes. No port is opened."""

import argparse

from hal.lines.port_list import ports


def configure(parser: argparse.ArgumentParser) -> None:
    """The command has no options."""


def run(args: argparse.Namespace) -> int:
    found = ports()
    if not found:
        print("No serial ports were found. Plug the adapter in, or install its driver.")
    width = max((len(port.name) for port in found), default=0)
    for port in found:
        obstacle = f" ({port.obstacle})" if port.obstacle else ""
        print(f"{port.name:<{width}}  {port.description}{obstacle}")
        if port.lasting_name:
            print(f"{'':<{width}}  also {port.lasting_name}")
    return 0
