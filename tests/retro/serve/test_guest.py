import os

from retro.serve.caller import guest
from retro.serve.caller.guest import guests_folder


def visit(data, ticket):
    with guests_folder(data, [], ticket) as folder:
        return folder


def test_a_ticket_brings_a_guest_back_for_an_hour(tmp_path):
    folder = visit(tmp_path, "../a ticket")
    (saved := folder / "MC.DAT").touch()

    assert visit(tmp_path, "another") != folder == visit(tmp_path, "../a ticket")
    assert saved.exists() and folder.parent == tmp_path / "serving"

    long_ago = folder.stat().st_mtime - guest.KEPT_SECONDS - 1
    os.utime(folder, (long_ago, long_ago))
    visit(tmp_path, "../a ticket")
    assert not saved.exists()


def test_only_so_many_folders_are_kept_but_none_that_is_in_use_goes(tmp_path, monkeypatch):
    monkeypatch.setattr(guest, "MOST_KEPT", 0)
    with guests_folder(tmp_path, [], "playing") as in_use:
        left = visit(tmp_path, "gone")

        visit(tmp_path, "next")

        assert in_use.exists() and not left.exists()
