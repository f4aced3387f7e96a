import os
import shutil

import pytest

from researchwiki import Workspace
from researchwiki.store.layout import workspace_cache

NOTE = "# Tides\n\nThe moon pulls the sea into two bulges, and the earth turns beneath them.\n"


@pytest.fixture
def built(wiki):
    wiki.workspace.ingest([str(wiki.file("tides.md", NOTE))])
    return wiki.root


def steps_of_build(root):
    """How many pages were rendered: all of them with a new cache, and else those that sum up the wiki."""
    steps = []
    Workspace(root).build(progress=lambda step, *_: steps.append(step))
    return steps.count("Writing pages")


def catalogue(root):
    return (workspace_cache(root) / "catalog.sqlite").stat().st_ino


def test_a_moved_workspace_keeps_its_cache(built):
    warm, before = steps_of_build(built), catalogue(built)
    (built.parent / "elsewhere").mkdir()
    moved = built.rename(built.parent / "elsewhere" / "renamed")
    assert Workspace(moved).query("moon").results
    assert (catalogue(moved), steps_of_build(moved)) == (before, warm)
    assert not workspace_cache(built).exists()


@pytest.mark.parametrize("copy_file", [shutil.copy2, os.link])
def test_a_copy_has_its_own_cache_even_once_the_original_has_gone(built, copy_file):
    warm, before = steps_of_build(built), catalogue(built)
    copy = shutil.copytree(built, built.with_name("copy"), copy_function=copy_file)
    steps_of_build(built)
    moved = built.rename(built.with_name("moved"))
    assert steps_of_build(copy) > warm
    steps_of_build(moved)
    assert catalogue(copy) != catalogue(moved) == before


def test_workspaces_that_swap_places_swap_caches(built):
    other = shutil.copytree(built, built.with_name("other"))
    steps_of_build(other)
    before = catalogue(built), catalogue(other)
    aside = built.rename(built.with_name("aside"))
    other.rename(built)
    aside.rename(other)
    steps_of_build(built)
    steps_of_build(other)
    assert (catalogue(other), catalogue(built)) == before
