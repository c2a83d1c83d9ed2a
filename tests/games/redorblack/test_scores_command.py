import argparse
import json
import re

import pytest

from games.kit.storage import ForeignStore
from retro.commands import scores
from tests.games.redorblack.coups import account, lose, win


@pytest.fixture
def run(data, capsys):
    def run(day, *more):
        parser = argparse.ArgumentParser()
        scores.configure(parser)
        assert scores.run(parser.parse_args(["--data", str(data), "--date", day, *more])) == 0
        return capsys.readouterr().out

    return run


@pytest.fixture
def two_months(store):
    win(account(store, "Cy", "1991-08-31"), 5)
    lose(account(store, "Ann"), 100)
    for _ in range(2):
        win(account(store, "bob ray", alias="Bobby"), 100)


def test_json_lists_the_best_first(run, two_months):
    assert json.loads(run("1991-09-30", "--json")) == {
        "month": "1991-09",
        "standings": [
            {"name": "Bobby", "score": 1400, "coups": 2},
            {"name": "Ann", "score": 900, "coups": 1},
        ],
        "last_month": [{"name": "Cy", "score": 1010}],
    }


def test_the_table_has_both_months(run, two_months):
    pattern = r"September 1991.*1\. Bobby +\$1,400.*2\. Ann +\$900.*August 1991.*1\. Cy +\$1,010"

    assert re.search(pattern, run("1991-09-30"), re.DOTALL)


def test_a_month_end_that_is_due_is_shown_but_not_written(run, two_months, data):
    before = {path: path.read_bytes() for path in data.iterdir()}

    assert json.loads(run("1991-10-01", "--json")) == {
        "month": "1991-10",
        "standings": [],
        "last_month": [{"name": "Bobby", "score": 1400}, {"name": "Ann", "score": 900}],
    }
    assert {path: path.read_bytes() for path in data.iterdir()} == before


def test_before_the_first_call_there_are_no_scores_and_no_file_is_made(run, data):
    assert "Nobody has played" in run("1991-09-01")
    assert list(data.iterdir()) == []


def test_a_foreign_file_is_an_error(run, data):
    (data / "ROB.DAT").write_bytes(b"somebody else's records")

    with pytest.raises(ForeignStore):
        run("1991-09-01")
