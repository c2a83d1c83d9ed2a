from hal import Machine
from retro import run


def main(pc: Machine) -> None:
    """Paint with the left button, to a pitch that follows the brush. Any key ends it."""
    pc.interrupt(0x10, ax=0x0010)  # 640x350, 16 colours
    pc.outw(0x3CE, 0x0205)  # write mode 2: each byte is a colour
    for line in range(21):  # colours to pick from
        pc.write(0xA0000 + 80 * line, bytes(x // 5 for x in range(80)))
    pc.interrupt(0x33, ax=0)  # reset the mouse
    pc.interrupt(0x33, ax=1)  # and show it
    pc.outb(0x43, 0xB6)  # timer 2: a square wave
    colour = 14
    while pc.interrupt(0x16, ah=0x01).zero:  # a poll that finds nothing sleeps a while
        mouse = pc.interrupt(0x33, ax=3)
        x, y, down = mouse.cx, mouse.dx, mouse.bx & 1
        if down and y < 24:
            colour = x // 40
        elif down:
            for line in range(y - 3, y + 3):
                pc.write(0xA0000 + 80 * line + x // 8, bytes([colour]))
        for byte in (1000 + 10 * y).to_bytes(2, "little"):
            pc.outb(0x42, byte)
        pc.outb(0x61, 3 if down else 0)


run(main, title="Paint")
