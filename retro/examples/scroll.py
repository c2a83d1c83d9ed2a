from hal import Machine
from retro import run

RAINBOW = bytes([4, 36, 52, 38, 54, 50, 18, 26, 27, 11, 9, 41, 45, 37]) * 2


def main(pc: Machine) -> None:
    """Smooth scrolling over a split screen, with palette cycling. Any key ends it."""
    pc.interrupt(0x10, ax=0x0010)  # 640x350, 16 colours
    pc.write(0x50000, b"Below the split, nothing moves. Press any key.")
    pc.interrupt(0x10, ax=0x1300, bl=15, cx=46, dh=1, dl=17, es=0x5000)
    pc.outw(0x3CE, 0x0205)  # write mode 2: each byte is a colour
    for line in range(42, 462):  # the pattern repeats every 112 lines
        pc.write(0xA0000 + 80 * line, bytes(1 + (line // 8 + abs(x - 40)) % 14 for x in range(80)))
    pc.outw(0x3D4, 0x3318)  # Line Compare, 133h: address 0 shows again below line 307
    frame = 0
    while pc.interrupt(0x16, ah=0x01).zero:
        frame += 1
        high, low = divmod(80 * (42 + frame % 112), 256)  # the Start Address
        pc.outw(0x3D4, high << 8 | 0x0C)
        pc.outw(0x3D4, low << 8 | 0x0D)
        pc.write(0x50000, b"\0" + RAINBOW[frame // 8 % 14 :][:14] + b"\x3f\0")
        pc.interrupt(0x10, ax=0x1002, es=0x5000, dx=0)
        while pc.inb(0x3DA) & 0x08:  # wait for the next vertical retrace
            pass
        while not pc.inb(0x3DA) & 0x08:
            pass


run(main, title="Scroll")
