from researchwiki.text.front_matter import split_page
from researchwiki.vault.merge.property_merge import merge_properties

BASE = 'title: "A: b"\npublished: 2026-06-08\ntags: [paper, old]\nread: false\nrating:\n'


def test_the_readers_keys_order_and_comments_stay_while_ours_update():
    theirs = '# mine\nrating: 6  # good\nproject: no\ntitle: "A: b"\npublished: 2026-06-08\ntags: [paper, old, x]\n'
    ours = BASE.replace("old", "new").replace("06-08", "06-09") + "doi: abc\n"
    assert merge_properties(BASE, theirs, ours) == (
        '# mine\nrating: 6  # good\nproject: no\ntitle: "A: b"\npublished: 2026-06-09\n'
        "tags: [paper, x, new]\ndoi: abc\n"
    )


def test_obsidians_reformatting_is_no_edit():
    theirs = 'title: \'A: b\'\npublished: "2026-06-08"\ntags:\n  - paper\n  - old\nread: false\nrating: ""\n'
    merged = merge_properties(BASE, theirs, BASE.replace("06-08", "06-09").replace("old", "new"))
    assert "2026-06-09" in merged
    assert "tags:\n  - paper\n  - new\n" in merged


def test_a_value_that_both_changed_is_the_readers():
    theirs = BASE.replace("A: b", "Mine")
    assert merge_properties(BASE, theirs, BASE.replace("A: b", "Ours")) == theirs


def test_broken_yaml_is_not_merged():
    assert merge_properties(BASE, "tags: [oops\n", BASE + "doi: x\n") is None


def test_a_rule_in_the_body_is_not_the_end_of_properties():
    assert split_page("---\na: 1\n---\nText\n---\nMore\n") == ("a: 1\n", "Text\n---\nMore\n")
