import shutil

import pytest

from hal.conformance import dos_cases
from hal.conformance.report import DEVICES
from retro.cli import main
from retro.commands.conformance import on_dos
from tests.support.programs import need
from tools.dos_cases.build import built
from tools.dosbox.launch import PATIENCE, dosbox

CASES = dos_cases.installed()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_our_dos_matches(case):
    pytest.importorskip("unicorn")

    assert on_dos.on_ours([case]) == [(case, None, None, "")]


def test_the_built_cases_are_what_their_source_gives():
    need("nasm")

    assert dos_cases.INSTALLED.read_text() == built()


def test_each_case_has_a_folder_of_its_own_and_a_known_device():
    assert len({case.folder for case in CASES}) == len(CASES)
    assert {case.device for case in CASES} <= set(DEVICES)


def test_another_dos_runs_the_written_cases_and_the_results_are_read_back(tmp_path, capsys):
    need("dosbox")
    folder = tmp_path / "CASES"
    chosen = ["--only=dos/search", "--only=dos/share-create"]
    assert main(["conformance", "--dos-cases", str(folder), *chosen]) == 0
    with dosbox(tmp_path, "CD CASES", "CALL ALL") as child:  # it has no SHARE
        child.wait(PATIENCE)

    assert main(["conformance", "--dos-results", str(folder), *chosen]) == 1
    out = capsys.readouterr().out
    assert "FAIL dos/share-create: it gave 0000h, expected 0003h" in out
    assert "DOS files     1 of 1" in out


def test_a_second_run_goes_on_after_a_case_that_hung(tmp_path, capsys):
    pytest.importorskip("unicorn")
    from tests.hal.dos.running import run

    assert main(["conformance", "--dos-cases", str(tmp_path / "A"), "--only", "DOS files"]) == 0
    (tmp_path / "A/EXTOPEN/RESULT.TXT").write_text("started\r\n")
    run(tmp_path / "A/ALL.BAT", drive=tmp_path)
    shutil.move(tmp_path / "A/FCBDATE", tmp_path / "A/fcbdate")

    assert main(["conformance", "--dos-results", str(tmp_path / "A")]) == 1
    out = capsys.readouterr().out
    assert "FAIL dos/extopen: it did not reach its end\n4 of 5 cases match" in out


def test_the_cases_are_not_written_among_other_files_nor_read_from_elsewhere(tmp_path, capsys):
    (tmp_path / "MINE").touch()

    assert main(["conformance", "--dos-cases", str(tmp_path)]) == 1
    assert main(["conformance", "--dos-results", str(tmp_path)]) == 1
    assert main(["conformance", "--dos-results", str(tmp_path / "none")]) == 1
    assert len(capsys.readouterr().err.splitlines()) == 3
    assert [it.name for it in tmp_path.iterdir()] == ["MINE"]
