"""Lets every system user who may write in the data folder use the files that are made there."""

from hal.permissions import follow_folder

__all__ = ["follow_folder"]
