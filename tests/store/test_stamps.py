import os

import pytest

from researchwiki.store.stamps import stamps_under


def test_a_closed_folder_is_passed_over_only_on_a_linked_drive(tmp_path, monkeypatch):
    vault, drive, scandir = tmp_path / "vault", tmp_path / "drive", os.scandir
    (drive / "lost+found").mkdir(parents=True)
    (drive / "note.md").touch()
    vault.mkdir()
    (vault / "attachments").symlink_to(drive)

    def refusing(path):  # permissions do not bind root
        if path.endswith("lost+found"):
            raise PermissionError(path)
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing)
        assert list(stamps_under(vault, (".md",))) == ["attachments/note.md"]
        with pytest.raises(PermissionError):
            stamps_under(drive, (".md",))
