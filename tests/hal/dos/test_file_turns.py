"""Nodes of one program, in lock step, that look for a file and then add to it with no lock."""

from hal import Key
from tests.hal.dos.running import build

JOIN = """
        DOS 0800h
        NAMED 4300h, "PLAYERS"
        pushf
        mov si, ROUNDS          ; of 10 ms, which is less than the gap that ends a burst
pause:  mov cx, 20000
        loop $
        NAMED 4300h, "OTHER"
        dec si
        jne pause
        popf
        jc new
        NAMED 3D02h, "PLAYERS"
        jmp short write
new:    NAMED 3C00h, "PLAYERS"
write:  mov bx, ax
        DOS 4202h, bx, 0, 0
        DOS 4000h, bx, 1
        DOS 3E00h
        SEE "joined"
        DOS 0800h
"""


def nodes(start, folder, rounds):
    program = build(folder / "JOIN.COM", f"ROUNDS equ {rounds}\n{JOIN}")
    both = [start("run", program) for _ in range(2)]
    for node in both:
        node.post(Key.of("space"))
    return both


def test_two_nodes_that_join_together_are_both_kept(start, tmp_path):
    for node in nodes(start, tmp_path, rounds=50):
        node.wait_for("joined", seconds=3)

    assert (tmp_path / "PLAYERS").stat().st_size == 2


def test_a_long_burst_keeps_another_node_waiting_for_only_a_second(start, tmp_path):
    _, second = nodes(start, tmp_path, rounds=250)
    began = second.pc.now

    second.wait_for("joined", seconds=10)

    assert second.pc.now - began < 2.5 + 1.5
