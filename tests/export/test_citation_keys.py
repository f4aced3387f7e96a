from researchwiki.export.citation_keys import citation_keys, sources_by_key
from researchwiki.store.stores import reading
from tests.support.wiki import edit, paper_pdf


def add(wiki, subtitle, **options):
    pdf = paper_pdf(title=f"Lantern: {subtitle}")
    return wiki.workspace.ingest(wiki.file(f"{subtitle}.pdf", pdf), **options).added[0].id


def keys(wiki):
    with reading(wiki.root) as stores:
        return citation_keys(stores.catalog)


def test_a_key_never_passes_to_another_work(wiki):
    first, second = add(wiki, "One"), add(wiki, "Two")
    before = keys(wiki)
    assert before[first] == "example2026lantern" != before[second]

    wiki.workspace.remove(first)
    third = add(wiki, "Three")
    assert keys(wiki)[second] == before[second]
    assert keys(wiki)[third] not in before.values()

    assert add(wiki, "One") == first
    assert keys(wiki)[first] == before[first]


def test_a_private_source_leaves_no_mark_on_a_public_key(wiki):
    add(wiki, "Secret", private=True)
    public = add(wiki, "Open")
    assert keys(wiki)[public] == "example2026lantern"


def test_a_typed_key_wins_and_the_earlier_one_still_leads_to_the_source(wiki):
    source = add(wiki, "One")
    edit(wiki.root / "index.yaml", "citation_key: example2026lantern", "citation_key: Mine:26")
    wiki.workspace.build()
    with reading(wiki.root) as stores:
        assert sources_by_key(stores.catalog) == {"Mine:26": source, "example2026lantern": source}
