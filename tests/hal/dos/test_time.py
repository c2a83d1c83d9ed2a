"""Time that programs can trust, whatever the host does, and runs that repeat."""

import io
import random
import threading
from datetime import datetime

import pytest

from hal import Key, KeyDown, KeyUp, Machine, Mouse
from hal.clock import VirtualClock
from hal.dos.boot import Dos
from hal.host import Host, Watcher
from hal.hosts.journal import Playback, Recorder, read_journal
from tests.hal.dos.running import build, run, run_code


class BusyHostsClock(VirtualClock):
    """A real clock as a loaded host has it: every look takes time, and sleeps run long."""

    is_real = True

    def __init__(self, look=2e-6, oversleep=0.02, seed=1):
        super().__init__(datetime(2001, 2, 3, 4, 5, 6, 789))
        self._look, self._oversleep, self._random = look, oversleep, random.Random(seed)

    def now(self):
        self._now += self._look
        return self._now

    def sleep_until(self, moment, readable=(), writable=()):
        if moment > self._now:
            self._now = moment + self._random.random() * self._oversleep


TIMER_AT_1000_HZ = """
        jmp main
ticks:  dw 0
tick:   inc word [cs:ticks]
        push ax
        mov al, 20h
        out 20h, al
        pop ax
        iret
main:   DOS 2508h, 0, 0, tick
        mov ax, 0Dh
        int 10h
        mov al, 36h
        out 43h, al
        mov ax, 1193
        out 40h, al
        mov al, ah
        out 40h, al
"""
BETWEEN_LOOKS = {
    "nothing": "",
    "a poll": "mov ah, 1\nint 16h",
    "HLT": "hlt",
    "the retrace": "mov dx, 3DAh\nin al, dx",
    "the timer": "mov al, 0\nout 43h, al\nin al, 40h\nin al, 40h",
}


@pytest.mark.parametrize("clock", [VirtualClock, BusyHostsClock])
@pytest.mark.parametrize("between", BETWEEN_LOOKS)
def test_a_program_sees_every_tick_and_they_come_at_their_rate(tmp_path, between, clock):
    code = f"""{TIMER_AT_1000_HZ}
        mov word [ticks], 0
        xor bx, bx
look:   {BETWEEN_LOOKS[between]}
        cmp bx, [ticks]
        je look
        inc bx
        cmp bx, [ticks]
        jne over
        cmp bx, 300
        jb look
over:   SEE "", bx
    """
    done = run_code(tmp_path, code, pc=Machine(clock=clock()))

    assert (int(done.output, 16), done.pc.now) == (300, pytest.approx(0.31, abs=0.015))


@pytest.mark.parametrize("count", [1193, 300])
def test_a_program_sees_every_tick_that_the_bios_counts_without_a_hook(tmp_path, count):
    code = f"""
        mov al, 36h
        out 43h, al
        mov ax, {count}
        out 40h, al
        mov al, ah
        out 40h, al
        push 40h
        pop es
        mov cx, 200
        mov bx, [es:6Ch]
look:   cmp bx, [es:6Ch]
        je look
        inc bx
        cmp bx, [es:6Ch]
        loope look
        SEE "", cx
    """
    assert int(run_code(tmp_path, code).output, 16) == 0


def test_no_tick_is_lost_during_a_long_rep_into_video_memory(tmp_path):
    fill = "push 0A000h\npop es\nxor di, di\nmov cx, 30000\nrep stosw\nmov ax, [ticks]"
    done = run_code(tmp_path, f"{TIMER_AT_1000_HZ}{fill}\nSEE '', ax")

    assert int(done.output, 16) == pytest.approx(done.pc.now * 1000, abs=4) and done.pc.now > 0.05


def test_a_host_that_is_too_slow_gets_a_slower_cpu_and_the_right_time(tmp_path):
    code = "push 40h\npop es\nmov bx, [es:6Ch]\nadd bx, 18\nlook: cmp bx, [es:6Ch]\njne look"
    clock = BusyHostsClock(look=0.0005, oversleep=0)
    run_code(tmp_path, code, pc=Machine(clock=clock), speed=20)

    assert clock.now() == pytest.approx(1, abs=0.15)


def polls_until(seconds, turn):
    return f"""
        push 40h
        pop es
        mov bp, [es:6Ch]
        add bp, {round(seconds * 18.2)}
turn:   mov ah, 1
        int 16h
        {turn}
        cmp bp, [es:6Ch]
        jne turn
    """


@pytest.mark.parametrize("is_attended", [True, False])
@pytest.mark.parametrize("counter", ["si", "word [buffer]"])
def test_a_loop_that_counts_its_polls_keeps_an_ats_pace(tmp_path, counter, is_attended):
    code = f"mov {counter}, 0{polls_until(1, f'inc {counter}')}SEE '', {counter}"

    assert int(run_code(tmp_path, code, is_attended=is_attended).output, 16) > 7000


def test_a_loop_that_counts_nothing_sleeps_but_sees_each_tick(tmp_path):
    pc, polls = Machine(), []
    bios = pc.hook(0x16, lambda regs: (polls.append(pc.now), bios(regs)))
    run_code(tmp_path, polls_until(5, ""), pc=pc, seconds=6)

    assert len([at for at in polls if at > 3]) < 1000  # an AT would make 15,000


# It mixes the turn of its loop, the timer and the date into a sum at each key and click.
SENSITIVE = f"""{TIMER_AT_1000_HZ}
        xor ax, ax
        int 33h
        xor si, si
        xor di, di
turn:   inc si
        mov dx, 3DAh
        in al, dx
        add di, ax
        mov ax, 3
        int 33h
        add di, cx
        rol di, 1
        mov ah, 1
        int 16h
        jz turn
        mov ah, 0
        int 16h
        push ax
        in al, 40h
        DOS 2C00h
        SEE "", si, di, ax, dx, word [ticks]
        mov ah, 0
        int 16h
        pop ax
        cmp al, 27
        jne turn
"""


class Player(Host):
    """It plays by the host's clock, and wakes the machine at odd moments."""

    def __init__(self, pc):
        keys = [*map(Key.of, "abcd"), Mouse(80, 8), KeyDown.of("x"), KeyUp.of("x"), Mouse(9, 9, 1)]
        self._pc, self._events = pc, [*keys, Key.of("y"), Key.of("escape"), Key.of("z")]
        self._at = pc.clock.now()

    def poll(self):
        if self._events and self._pc.clock.now() > self._at + 0.07:
            self._at = self._pc.clock.now()
            self._pc.post(self._events.pop(0))

    def longest_sleep(self):
        return 0.0031


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_replay_gives_each_input_at_the_instruction_of_the_recording(tmp_path, seed):
    program, started = build(tmp_path / "GAME.COM", SENSITIVE), datetime(1999, 9, 9, 9, 9, 9)
    pc, file = Machine(clock=BusyHostsClock(look=seed * 1e-4, seed=seed)), io.BytesIO()
    pc.wait(seed / 7)
    pc.scheduler.attach(Player(pc))
    recorder = Recorder(file, pc, {}, from_line=False)
    pc.scheduler.keep_in_step(started)
    recorded = run(program, pc=pc).output
    recorder.close()

    for clock in (VirtualClock(), BusyHostsClock(seed=9)):
        pc = Machine(clock=clock)
        Playback(pc, read_journal(io.BytesIO(file.getvalue())).entries)
        pc.scheduler.keep_in_step(started)
        assert run(program, pc=pc).output == recorded
    assert recorded.count("\n") == 4


def test_machines_that_take_turns_in_threads_each_run_as_one_does_alone(tmp_path):
    program, outputs = build(tmp_path / "GAME.COM", SENSITIVE), []
    running = threading.Lock()

    def let_another_run():
        running.release()
        threading.Event().wait(1e-5)
        running.acquire()

    def play():
        with running:
            pc = Machine()
            pc.scheduler.attach(Player(pc))
            pc.scheduler.attach(Watcher(let_another_run))
            outputs.append((run(program, pc=pc).output, pc.now))

    play()
    threads = [threading.Thread(target=play) for _ in range(3)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)

    assert outputs == outputs[:1] * 4


def test_a_dos_program_that_waits_for_a_key_that_cannot_come_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(threading, "active_count", lambda: 1)
    program = build(tmp_path / "ASKS.COM", "SEE 'Name?'\nDOS 3F00h, 0, 9, buffer")

    with pytest.raises(TimeoutError, match="Name"):
        Dos(Machine(), tmp_path).run(program)
