import subprocess
import sys

from games.kit.call import Call
from games.kit.door import Company
from hal import Machine

OTHER_NODE = """
import pathlib, sys
from tests.games.kit.test_company import company
with company(pathlib.Path(sys.argv[1]), "Bob", 2):
    print(flush=True)
    input()
"""


def company(data, user, node=None, game="NIM"):
    Call(user=user, node=node, data=data).connect(pc := Machine())
    return Company(pc, game)


def test_callers_of_one_game_see_each_other_until_they_leave(tmp_path):
    with company(tmp_path, "Ann", 3) as ann, company(tmp_path, "Cy", 1, game="GOLF"):
        with company(tmp_path, "\x1b[2J|04Bob", 2) as bob:
            assert (ann.others(), bob.others()) == ([("Bob", 2)], [("Ann", 3)])
        assert ann.others() == []

    assert not list((tmp_path / "online").iterdir())


def test_a_node_that_is_killed_is_gone_at_once(tmp_path):
    command = [sys.executable, "-c", OTHER_NODE, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as node:
        node.stdout.readline()
        assert company(tmp_path, "Ann").others() == [("Bob", 2)]
        node.kill()

    assert company(tmp_path, "Ann").others() == []


def test_a_caller_who_cannot_be_listed_plays_on(tmp_path):
    (tmp_path / "online").touch()

    with company(tmp_path, "Ann") as ann:
        assert ann.others() == []
