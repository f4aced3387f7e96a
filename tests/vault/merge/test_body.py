from hypothesis import given
from hypothesis import strategies as st

from researchwiki.domain.edits import Offer
from researchwiki.vault.merge.body_merge import merge_body


def bullet(name, version=0):
    return f"- Fact {name} is {version} [[text#^{name}|¶]]"


def page(*lines):
    return "".join(f"{line}\n" for line in lines)


A, B, C, D = map(bullet, "abcd")


def test_an_edited_bullet_stays_beside_a_new_one():
    mine = B.replace("Fact", "Doubtful fact")
    merged = merge_body(page(A, B), page(A, mine), page(bullet("a", 1), B, C))
    assert (merged.text, merged.offers) == (page(bullet("a", 1), mine, C), ())


def test_when_both_changed_a_block_the_readers_stays_and_ours_is_offered():
    merged = merge_body(page("### H", A, B), page("### H", "- Wholly mine", B), page("### H", bullet("a", 1), B))
    assert merged.text == page("### H", "- Wholly mine", B)
    assert merged.offers == (Offer(section="### H", theirs="- Wholly mine", ours=bullet("a", 1)),)


def test_a_deleted_bullet_does_not_return_after_we_drop_it_and_add_it_again():
    first = merge_body(page(A, B), page(A), page(A))
    assert merge_body(page(A), first.text, page(bullet("b", 1), A), first.overruled).text == page(A)


def test_a_deleted_bullet_does_not_hide_an_unrelated_one_in_its_place():
    assert merge_body(page(A, B), page(A), page(A, C)).text == page(A, C)


def test_a_new_section_goes_below_what_the_reader_added_to_the_one_above():
    base = page("### One", A, "", "### My notes")
    theirs = page("### One", A, "  - my aside", "", "My paragraph.", "", "### My notes", "Mine.")
    ours = page("### One", A, B, "", "### Two", C, "", "### My notes")
    assert merge_body(base, theirs, ours).text == page(
        "### One", A, "  - my aside", B, "", "My paragraph.", "", "### Two", C, "", "### My notes", "Mine."
    )


def test_a_tick_survives_a_change_to_its_line_and_the_lines_removal():
    box = "> - [ ] [Paper](https://example.org/1) cited by {}"
    ticked = box.replace("[ ]", "[x]")
    changed = merge_body(page(box.format(2)), page(ticked.format(2)), page(box.format(3)))
    assert (changed.text, changed.offers) == (page(ticked.format(3)), ())
    assert ticked.format(3) in merge_body(page(box.format(3)), changed.text, page(A)).text


def test_a_heading_that_we_drop_stays_over_the_readers_text():
    merged = merge_body(page("### Old", A), page("### Old", A, "- mine"), page(""))
    assert merged.text == page("### Old", "- mine")


def test_the_readers_code_block_and_blank_lines_pass_through():
    theirs = page(A, "", "", "```python", "# a comment", "", "x = 1  ", "```", "", B)
    assert merge_body(page(A, B), theirs, page(A, bullet("b", 1))).text == theirs.replace(B, bullet("b", 1))


NAMES = "abcdefgh"
STEPS = st.lists(
    st.tuples(st.sampled_from(["add", "change", "delete"]), st.integers(0, 30))
    | st.tuples(st.just("render"), st.dictionaries(st.sampled_from(NAMES), st.integers(0, 2))),
    max_size=14,
)


@given(STEPS)
def test_edits_and_renders_in_any_order_lose_nothing_and_keep_updating(steps):
    def render(facts):
        halves = [
            [bullet(name, version) for name, version in facts.items() if name in half] for half in ("abcd", "efgh")
        ]
        return page("### One", *halves[0], "", "### Two", *halves[1])

    facts = dict.fromkeys("abef", 0)
    base = text = render(facts)
    overruled, mine, deleted, changed = (), [], set(), set()
    for number, (action, argument) in enumerate(steps):
        lines = text.splitlines()
        ours = [line for line in lines if line.startswith("- Fact") and line not in mine]
        if action == "add":
            mine.append(f"My own thought number {number}.")
            lines.insert(argument % (len(lines) + 1), mine[-1])
            text = page(*lines)
        elif action != "render" and ours:
            line = ours[argument % len(ours)]
            (changed if action == "change" else deleted).add(line.split()[2])
            if action == "change":
                mine.append(f"{line} I doubt it ({number}).")
            text = text.replace(f"{line}\n", f"{mine[-1]}\n" if action == "change" else "")
        elif action == "render":
            merged = merge_body(base, text, render(argument), overruled)
            base, text, overruled = render(argument), merged.text, merged.overruled
            lines = text.splitlines()
            changed |= {offer.ours.split()[2] for offer in merged.offers}
            assert all(lines.count(line) == 1 for line in mine)
            assert sorted(line for line in lines if line.startswith("- Fact") and line not in mine) == sorted(
                bullet(name, version) for name, version in argument.items() if name not in deleted | changed
            )
            assert merge_body(base, text, base, overruled).text == text
