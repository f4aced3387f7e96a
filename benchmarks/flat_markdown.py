"""Switches a copy of a workspace to standard Markdown, has lychee follow its links, and switches it back.

Run, with lychee on the PATH: python -m benchmarks.flat_markdown WORKSPACE
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from researchwiki import Workspace


def switch(root: Path, links: str) -> None:
    file = root / "config" / "settings.yaml"
    file.write_text(yaml.safe_dump(yaml.safe_load(file.read_bytes()) | {"links": links}))
    Workspace(root).build()


def notes(vault: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in vault.rglob("*.md")}


def check_links(vault: Path) -> str:
    command = ["lychee", "--offline", "--include-fragments", "--no-ignore", "--format", "json", "**/*.md"]
    report = json.loads(subprocess.run(command, cwd=vault, capture_output=True, check=False).stdout)
    return f"{report['successful']:,} local links work, {report['errors']} are broken"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RESEARCHWIKI_CACHE"] = f"{folder}/cache"
        root = Path(shutil.copytree(sys.argv[1], f"{folder}/workspace"))
        vault = root / "vault"
        pages = [page for page in vault.glob("wiki/sources/*.md") if b"### TL;DR\n" in page.read_bytes()]
        for page in pages:
            text = page.read_bytes().replace(b"### TL;DR\n", b"### TL;DR\nI doubt this: ")
            page.write_bytes(text.replace(b"### My notes\n", b"### My notes\nSee [[overview]].\n"))
        switch(root, "obsidian")
        before = notes(vault)

        switch(root, "markdown")
        flat = notes(vault)
        print(f"{len(flat)} notes: {check_links(vault)}, {sum(n.count(b'[[') for n in flat.values())} wikilinks left")
        print(f"{sum(b'I doubt this: ' in flat[page] for page in pages)} of {len(pages)} edited pages have their edit")
        snapshot = max(vault.glob("raw/*/*-v*.md"))
        snapshot.write_bytes(flat[snapshot].replace(b"<a id=", b"<a lost="))
        print(f"as a control, with one snapshot's anchors taken out: {check_links(vault)}")
        snapshot.write_bytes(flat[snapshot])

        switch(root, "obsidian")
        differing = [path.name for path, note in notes(vault).items() if before.get(path) != note]
        print(f"after switching back, {len(differing)} notes differ", *differing, sep="\n  ")


if __name__ == "__main__":
    main()
