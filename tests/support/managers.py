"""A home folder of its own, with stand-ins for `systemctl` and `launchctl` as the only programs on the PATH."""

import shlex

SCRIPT = """#!/bin/sh
echo "$@" >> {folder}/calls
if [ -e {folder}/broken ]; then echo "Failed to connect to bus" >&2; exit 1; fi
case "$*" in
  *"enable --now"*|bootstrap*) echo on > {folder}/state ;;
  *"disable --now"*) : > {folder}/state ;;
  bootout*) [ -s {folder}/state ] && : > {folder}/state ;;
  *is-active*|print*) [ -s {folder}/state ] ;;
esac
"""


class Machine:
    def __init__(self, folder, monkeypatch):
        self.home, self.programs = folder / "home", folder / "programs"
        self.home.mkdir()
        self.programs.mkdir()
        for name in ("systemctl", "launchctl"):
            (self.programs / name).write_text(SCRIPT.format(folder=shlex.quote(str(self.programs))))
            (self.programs / name).chmod(0o755)
        monkeypatch.setenv("HOME", str(self.home))
        monkeypatch.setenv("PATH", str(self.programs))
        monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)

    @property
    def calls(self):
        return (self.programs / "calls").read_text().splitlines() if (self.programs / "calls").exists() else []

    def files(self, pattern="*"):
        return sorted(path for path in self.home.rglob(pattern) if path.is_file())

    def lose_the_manager(self):
        (self.programs / "broken").touch()
