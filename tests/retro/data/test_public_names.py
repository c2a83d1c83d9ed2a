"""The names and flags of storage that programs and scripts may rely on."""

from dataclasses import fields

import pytest

from games.kit import storage
from retro.cli import main


def test_the_names_of_the_package():
    errors = {"DamagedStore", "ForeignStore", "LockedStore", "NewerStore", "StoreError"}

    assert set(storage.__all__) == errors | {
        "DataFile",
        "Players",
        "Store",
        "player_key",
        "recover",
    }


def test_the_fields_of_a_data_file():
    assert [field.name for field in fields(storage.DataFile)] == [
        *("name", "application_id", "migrations", "players", "shown_name", "starts_afresh"),
        *("audit", "durable", "private", "companions"),
        *("summaries", "flaws", "before_move", "reset", "reset_month", "publish"),
    ]


@pytest.mark.parametrize(("command", "flags"), [("data", "--drive"), ("check", "--door --drive")])
def test_the_flags_for_dos_doors(capsys, command, flags):
    with pytest.raises(SystemExit):
        main([command, "--help"])

    assert set(flags.split()) <= set(capsys.readouterr().out.split())
