"""`retro examples`, and the test that comes with Golf."""

import subprocess
import sys

from retro import cli
from retro.commands.examples import EXAMPLES
from tests.support.programs import environment


def test_the_copies_work_where_they_land_and_golf_passes_its_tests(tmp_path):
    assert cli.main(["examples", str(tmp_path / "new" / "folder")]) == 0

    command = sys.executable, "-m", "pytest", "-q", "test_golf.py"
    done = subprocess.run(
        command, cwd=tmp_path / "new" / "folder", env=environment(), capture_output=True, text=True
    )
    assert "4 passed" in done.stdout, done.stdout


def test_golf_is_about_120_lines():
    assert len((EXAMPLES / "golf.py").read_text("utf-8").splitlines()) <= 125


def test_a_file_that_the_user_has_changed_is_kept(tmp_path, capsys):
    (tmp_path / "golf.py").write_text("mine")

    assert cli.main(["examples", str(tmp_path)]) == 0
    assert (tmp_path / "golf.py").read_text() == "mine" and (tmp_path / "paint.py").exists()
    assert capsys.readouterr().out.count("was kept") == 1


def test_a_file_in_place_of_the_folder_gets_one_line(tmp_path, capsys):
    (tmp_path / "file").touch()

    assert cli.main(["examples", str(tmp_path / "file")]) == 1
    assert "it is not a folder" in capsys.readouterr().err
