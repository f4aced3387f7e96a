import pytest

from researchwiki.domain.document import Block
from researchwiki.text.sections import block_roles, section_role


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ((), "other"),
        (("ABSTRACT",), "abstract"),
        (("I. INTRODUCTION",), "introduction"),
        (("2 Background and Related Work", "2.1 Search methods"), "related_work"),
        (("3 Our Approach", "3.2 The queue encoder"), "method"),
        (("Materials and methods",), "method"),
        (("3 Tidewatch",), "other"),
        (("4 Experiments", "4.1 Experimental Setup"), "setup"),
        (("4 Experiments", "4.2 Baseline methods"), "results"),
        (("IV Results and Discussion",), "results"),
        (("5 Discussion", "Limitations."), "limits"),
        (("Ethics Statement",), "limits"),
        (("6 Conclusions and Limitations",), "conclusion"),
        (("Appendix B", "B.1 More results"), "appendix"),
        (("Acknowledgements",), "boilerplate"),
        (("NeurIPS Paper Checklist", "Limitations"), "boilerplate"),
        (("References",), "references"),
        (("3 Reference frames",), "other"),
        (("1 はじめに",), "introduction"),
        (("5. 결론",), "conclusion"),
    ],
)
def test_a_section_path_has_its_role(path, role):
    assert section_role(path) == role


def test_what_follows_the_references_is_an_appendix_unless_it_states_limits():
    blocks = [
        Block(id="body", kind="paragraph", text="x", section=("4 Results",)),
        Block(id="entry", kind="reference", text="x", section=("4 Results",)),
        Block(id="extra", kind="paragraph", text="x", section=("A More results",)),
        Block(id="limits", kind="paragraph", text="x", section=("B Limitations",)),
    ]
    assert block_roles(blocks) == {"body": "results", "entry": "references", "extra": "appendix", "limits": "limits"}


def test_references_that_end_a_chapter_do_not_hide_the_next_one():
    blocks = [
        Block(id="first", kind="paragraph", text="x", section=("1 Introduction",)),
        Block(id="entry", kind="reference", text="x", section=("References",)),
        Block(id="next", kind="paragraph", text="x", section=("2 Methods",)),
    ]
    assert block_roles(blocks)["next"] == "method"
