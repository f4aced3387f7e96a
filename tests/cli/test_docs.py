import re

from researchwiki.cli.reference import reference


def test_the_command_reference_is_current(pytestconfig):
    assert (pytestconfig.rootpath / "docs/commands.md").read_text() == reference() + "\n"


def test_ci_runs_the_readmes_test_command(pytestconfig):
    (command,) = re.findall(r"^.*pytest.*$", (pytestconfig.rootpath / "README.md").read_text(), re.MULTILINE)
    assert command in (pytestconfig.rootpath / ".ci/run").read_text().splitlines()


def test_links_between_docs_resolve(pytestconfig):
    for page in (pytestconfig.rootpath / "README.md", *pytestconfig.rootpath.glob("docs/*.md")):
        for target in re.findall(r"\]\((?!https?:)([\w/.-]+\.(?:md|png))", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_links_to_headings_resolve(pytestconfig):
    for page in (pytestconfig.rootpath / "README.md", *pytestconfig.rootpath.glob("docs/*.md")):
        for target, anchor in re.findall(r"\]\(([\w/.-]+\.md)?#([\w-]+)\)", page.read_text()):
            headings = re.findall(r"^#+ (.+)$", (page.parent / (target or page.name)).read_text(), re.MULTILINE)
            anchors = {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
            assert anchor in anchors, f"{page.name} links to {target}#{anchor}"


def test_the_readme_lists_every_page(pytestconfig):
    listed = set(re.findall(r"\]\(docs/([\w-]+\.md)", (pytestconfig.rootpath / "README.md").read_text()))
    assert listed == {page.name for page in pytestconfig.rootpath.glob("docs/*.md")}
