"""Lets every system user who may write in a folder use the files that are made there."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path


def follow_folder(path: Path, *, private: bool = False) -> None:
    """Give a file or folder the write access of the folder that holds it, if we are allowed to.

    A `private` file is closed to other users instead.
    """
    if sys.platform == "win32":  # There a file inherits its folder's permissions.
        return
    with suppress(OSError):
        folder, file = path.parent.stat(), path.lstat()
        mode = wanted = stat.S_IMODE(file.st_mode)
        if stat.S_ISLNK(file.st_mode) or (stat.S_ISREG(file.st_mode) and file.st_nlink > 1):
            return  # Another user could point a link at any file.
        if private and mode & 0o007:
            wanted &= 0o700
        elif not private and mode & stat.S_IWUSR and not folder.st_mode & stat.S_ISVTX:
            access = 0o7 if stat.S_ISDIR(file.st_mode) else 0o6
            wanted |= access << 3 if folder.st_mode & stat.S_IWGRP else 0
            wanted |= access if folder.st_mode & stat.S_IWOTH else 0
        if wanted != mode:
            os.chmod(path, wanted)
        if file.st_uid == 0 and folder.st_uid != 0:  # What root makes must not lock the BBS out.
            os.chown(path, folder.st_uid, folder.st_gid, follow_symlinks=False)
        elif folder.st_mode & stat.S_IWGRP and file.st_gid != folder.st_gid and not private:
            os.chown(path, -1, folder.st_gid, follow_symlinks=False)
