import pytest

from retro.cli import parser_for

FLAGS = {
    "serve": "--rlogin --web --proxy --trust --distrust --board --sysop --welcome --offer --guests "
    "--closed --ban-name --ban-address",
    "who": "--end --data",
}


@pytest.mark.parametrize("command", FLAGS)
def test_the_flags(command):
    assert all(map(parser_for(command).action_of, FLAGS[command].split()))
