"""The CPU: its interrupts, its faults and its time."""

import pytest
from unicorn import x86_const

from hal import Machine, Mouse
from hal.dos.errors import CannotRun
from hal.dos.pace import AT_SPEED
from hal.dos.unicorn_library import REGISTERS
from tests.hal.dos.running import build, run_batch, run_code


def test_a_waiting_irq_is_taken_in_the_shortest_window_but_not_straight_after_sti(tmp_path):
    code = """
        jmp main
tick:   mov si, di
        mov al, 20h
        out 20h, al
        iret
main:   DOS 2508h, 0, 0, tick
        xor si, si
        cli
%rep 3
        mov cx, 60000
        loop $
%endrep
        mov di, 1
        sti
        inc di
        inc di
        cli
        SEE "", si
    """
    assert int(run_code(tmp_path, code).output, 16) == 2


def test_a_program_can_end_from_inside_its_timer_handler(tmp_path):
    code = """
        jmp hook
tick:   lds dx, [cs:old]
        DOS 251Ch
        DOS 4C09h
old:    dd 0
hook:   DOS 351Ch
        mov [old], bx
        mov [old + 2], es
        DOS 251Ch, 0, 0, tick
        DOS 0800h
    """
    build(tmp_path / "QUITS.COM", code)
    build(tmp_path / "WAITS.COM", "hlt\nhlt")

    done = run_batch(tmp_path, "quits\nif errorlevel 9 echo once\nwaits\nquits")

    assert (done.output, done.status) == ("once\n", 9)


def test_the_real_time_clock_can_be_read_at_its_ports(tmp_path):
    code = "".join(f"mov ax, {n}\nout 70h, al\nin al, 71h\nSEE '', ax\n" for n in (9, 8, 7, 10))

    assert run_code(tmp_path, code).output.split() == ["0091", "0009", "0016", "0026"]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("db 0Fh, 0FFh", "invalid instruction"),
        ("cli\nhlt", "halted"),
        ("mov bx, 0F000h\nxor si, si\njmp 5000h:0", "empty memory"),
        ("xor cx, cx\ndiv cx", "divided by zero"),
        ("cpu 386\nmov eax, cr0\nor al, 1\nmov cr0, eax\njmp $", "protected mode"),
        ("cpu 386\nmov ebx, 900000h\nmov al, [ebx]", "beyond the first megabyte"),
        ("mov ax, 13h\nint 10h\npush 0A000h\npop es\nstosb\njmp $", "VGA"),
        ("mov ax, cs\ndec ax\nmov es, ax\nmov byte [es:0], 0", "memory blocks"),
    ],
)
def test_a_program_that_cannot_go_on_ends_with_a_line_that_says_why(tmp_path, code, words):
    with pytest.raises(CannotRun, match=f"^TEST.COM .*{words}.*; "):
        run_code(tmp_path, code)


def test_a_sound_card_is_said_to_be_missing_and_the_program_goes_on(tmp_path):
    done = run_code(tmp_path, "mov dx, 388h\nout dx, al\nout dx, al\nDOS 4C05h")

    assert done.status == 5 and ["sound card" in line for line in done.log] == [True]


@pytest.mark.parametrize("speed", [0.5, 1, 4])
def test_instructions_take_the_time_that_the_speed_gives_them(tmp_path, speed):
    done = run_code(
        tmp_path, "mov bx, 10\nagain: mov cx, 50000\nloop $\ndec bx\njnz again", speed=speed
    )

    assert done.pc.now == pytest.approx(500_000 / AT_SPEED / speed, abs=0.02)


def test_the_timer_chip_measures_a_short_loop_by_its_instructions(tmp_path):
    read = "mov al, 0\nout 43h, al\nin al, 40h\nmov ah, al\nin al, 40h\nxchg al, ah\n"
    code = f"""
        mov al, 34h
        out 43h, al
        mov al, 0
        out 40h, al
        out 40h, al
        {read}
        mov bx, ax
        mov cx, 2000
        loop $
        {read}
        sub bx, ax
        SEE "", bx
    """
    assert int(run_code(tmp_path, code).output, 16) == pytest.approx(1193, abs=30)  # 1 ms


def test_a_delay_that_watches_the_timer_chip_sleeps(tmp_path):
    code = """
        xor si, si
        push 40h
        pop es
        mov bx, [es:6Ch]
        add bx, 18
look:   mov al, 0
        out 43h, al
        in al, 40h
        in al, 40h
        inc si
        cmp bx, [es:6Ch]
        jne look
        SEE "", si
    """
    done = run_code(tmp_path, code)

    assert done.pc.now == pytest.approx(1, abs=0.06) and int(done.output, 16) < 2000


@pytest.mark.parametrize("speed", [1, 10])
@pytest.mark.parametrize("hook", ["", "mov dx, tick\nDOS 251Ch"], ids=["unhooked", "hooked"])
def test_a_stopwatch_of_ticks_and_timer_clocks_never_runs_backwards(tmp_path, hook, speed):
    """On a PC the few instructions between CLI and STI take microseconds, and count no tick."""
    code = f"""
        {hook}
        mov al, 34h
        out 43h, al
        mov al, 0
        out 40h, al
        out 40h, al
        push 40h
        pop es
        xor bp, bp              ; steps backwards
        xor si, si              ; the last reading is SI:DI
        xor di, di
        mov cx, [es:6Ch]
        add cx, 10
look:   cli
        mov al, 0
        out 43h, al
        in al, 20h
        mov ah, al
        in al, 40h
        mov bl, al
        in al, 40h
        mov bh, al
        dec bx
        not bx
        mov dx, [es:6Ch]
        sti
        shr ah, 1               ; a tick that waits belongs to a count that has just begun
        jnc whole
        cmp bh, 1
        adc dx, 0
whole:  cmp bx, di
        mov ax, dx
        sbb ax, si
        adc bp, 0
        mov si, dx
        mov di, bx
        cmp dx, cx
        jb look
        SEE "", bp
        DOS 4C00h
tick:   iret
    """
    assert int(run_code(tmp_path, code, speed=speed).output, 16) == 0


def test_a_door_that_only_polls_is_left_to_sleep(tmp_path):
    code = """
        xor si, si
        xor di, di
poll:   add si, 1
        adc di, 0
        mov ah, 1
        int 16h
        DOS 2C00h
        cmp dh, 20
        jb poll
        SEE "", di, si
    """
    rounds = int("".join(run_code(tmp_path, code, is_attended=False).output.split()), 16)

    assert 200 < rounds < 4000  # at an AT's speed it would make 50,000


def test_turbo_pascals_delay_lasts_as_long_as_it_is_asked_to(tmp_path):
    """The loop has the shape of the Crt unit's, with the count that a patch for fast PCs leaves."""
    code = """
        jmp main
delay:  db 8Bh, 0DCh, 36h, 8Bh, 4Fh, 04h
        times 12 nop
.ms:    mov ax, 0FFFFh
        xor dx, dx
        call .count
        loop .ms
        retf 2
.count: db 2Dh, 01h, 00h, 83h, 0DAh, 00h
        jnc .count
        ret
main:   DOS 251Bh, 0, 0, main
        push 1500
        push cs
        call delay
    """
    assert run_code(tmp_path, code).pc.now == pytest.approx(1.5, abs=0.02)


def test_a_mouse_handler_is_called_while_the_program_waits_for_the_retrace(tmp_path):
    code = """
        jmp main
seen:   dw 0
handler: mov [cs:seen], cx
        retf
main:   mov ax, 10h
        int 10h
        xor ax, ax
        int 33h
        mov ax, 0Ch
        mov cx, 2
        mov dx, handler
        int 33h
        mov dx, 3DAh
look:   in al, dx
        cmp word [seen], 0
        je look
        SEE "", word [seen]
    """
    pc = Machine()
    pc.scheduler.call_at(0.5, lambda: pc.post(Mouse(291, 100), Mouse(291, 100, 1)))

    assert int(run_code(tmp_path, code, pc=pc).output, 16) == 291


def test_our_numbers_for_the_registers_are_unicorns():
    theirs = {name: getattr(x86_const, f"UC_X86_REG_{name.upper()}") for name in REGISTERS}

    assert theirs == REGISTERS


CATCH_INVALID = """
        jmp main
invalid: DOS 4C06h
main:   DOS 2506h, 0, 0, invalid
"""


@pytest.mark.parametrize(
    "code", ["F00FA3C0", "66F00FABC1", "F0260FB3D9", "F00FBAE101", "F0F00FBBFF"]
)
def test_lock_before_a_bit_test_of_a_register_raises_int_6(tmp_path, code):
    data = ", ".join(map(str, bytes.fromhex(code)))

    assert run_code(tmp_path, f"{CATCH_INVALID}\ninc ax\ndb {data}").status == 6


def test_code_that_is_written_over_a_locked_bit_test_runs(tmp_path):
    code = "mov word [here], 9090h\nmov word [here + 2], 9090h\njmp here\nhere: dd 0C0A30FF0h"
    done = run_code(tmp_path, CATCH_INVALID + code)

    assert done.status == 0 and done.pc.now < 0.01


def test_the_undocumented_test_takes_words_and_memory_and_leaves_the_code_alone(tmp_path):
    code = """
        mov word [buffer], 8001h
        mov cx, 2
again:  db 2Eh, 0F7h, 0Eh
        dw buffer, 8000h
        lahf
        and ax, 0C000h          ; sign and zero
        SEE "", ax, word [again + 1]
        shl word [buffer], 1
        loop again
    """
    assert run_code(tmp_path, code).output.split() == ["8000", "0EF7", "4000", "0EF7"]


def test_a_crash_whose_cause_is_unknown_blames_nothing(tmp_path):
    """An AT would have fetched the old instruction before it was overwritten."""
    with pytest.raises(CannotRun, match="the cause is not known") as crash:
        run_code(tmp_path, "mov word [next], 0FF0Fh\nnext: nop\nnop")

    assert "damaged" not in str(crash.value)


ADLIB, ASK_VGA = "mov dx, 388h\nout dx, al\n", "mov ax, 1A00h\nint 10h\n"


@pytest.mark.parametrize(
    ("code", "named"),
    [
        (ADLIB + ASK_VGA, ["VGA"]),
        (ADLIB + "mov ax, 13h\nint 10h", ["VGA"]),
        (ASK_VGA + "DOS 4C01h", []),
        (ADLIB + ASK_VGA + "mov ax, 0Dh\nint 10h\nmov ax, 3\nint 10h", ["sound card"]),
        (ASK_VGA, []),
        ("mov ax, 0DE00h\nint 67h", []),
    ],
)
def test_the_log_names_the_hardware_that_was_really_missed(tmp_path, code, named):
    log = run_code(tmp_path, code).log

    assert ["VGA" if "VGA" in line else "sound card" for line in log] == named
