from hal.dos.boot import Dos as Computer

__all__ = ["Computer"]
