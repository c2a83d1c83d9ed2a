"""`retro solve` with decks as people save them and programs send them."""

import io
import subprocess

import pytest

from games.kit.cards import numbered_deck
from retro import cli
from retro.commands import solve
from tests.support.programs import RETRO, running

WINNABLE, UNWINNABLE = (" ".join(map(str, numbered_deck(number))) for number in (1, 2))


@pytest.fixture
def answers(monkeypatch, capsys):
    def solved(content, *words):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(content))))
        status = cli.main(["solve", *words])
        printed = capsys.readouterr()
        return status, [line.split()[0] for line in printed.out.splitlines()], printed.err

    return solved


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp437"])
@pytest.mark.parametrize("end", ["", "\r\n", "\r\n\x1a"])
def test_every_encoding_gives_the_same_answers(answers, encoding, end):
    text = f"{WINNABLE}\r\n{UNWINNABLE}{end}"

    assert answers(text.encode(encoding)) == (0, ["winnable", "unwinnable"], "")


def test_input_past_the_limit_is_refused(answers):
    status, verdicts, complaint = answers(bytes(solve.LARGEST_INPUT + 1))

    assert (status, verdicts) == (1, [])
    assert "over 16 MiB" in complaint


def test_each_deck_is_answered_before_the_next_is_sent():
    with running(*RETRO, "solve", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as solver:
        solver.stdin.write(f"{UNWINNABLE}\n".encode())
        solver.stdin.flush()

        assert solver.stdout.readline().strip() == b"unwinnable"


def test_strict_cannot_win_a_deal_that_needs_a_pair_to_be_saved(answers):
    assert answers(b"", "--deal", "12")[1] == ["winnable"]
    assert answers(b"", "--deal", "12", "--strict")[1] == ["unwinnable"]
