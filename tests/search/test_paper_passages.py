import pytest

from researchwiki.domain.document import Block, Document, Table
from researchwiki.domain.draft import Paper
from researchwiki.errors import ConfigError
from researchwiki.search.embedding.reranker import open_reranker
from researchwiki.search.paper_passages import PaperPassages
from researchwiki.text.passages import passages

TABLE = Table(header=("Gauge", "Drift"), rows=(("Float", "3.1"), ("Radar", "0.4")), caption="Table 1: A year at sea.")
BLOCKS = [
    Block(kind="paragraph", text="A radar gauge has no float. Gauges are old.", section=("Introduction",), page=1),
    Block(kind="table", text=TABLE.text(), table=TABLE, section=("Results",), page=2),
    Block(kind="paragraph", text="Each was 900 euros.", section=("Appendix", "Cost"), page=3),
    Block(kind="paragraph", text="The harbour is a harbour to note. The harbour lies in Norway.", page=4),
]


def index(reranker=None):
    document = Document.assemble(BLOCKS, original=b"", parser="test/1")
    return PaperPassages(Paper("gauges", "Gauges", document, passages(document)), reranker)


def test_a_row_is_found_by_its_header_and_comes_with_it():
    evidence = index().best("What was the drift of the radar?")[0].evidence
    assert (evidence.quote, evidence.header, evidence.page) == ("Radar | 0.4", TABLE.header, 2)


def test_a_sentence_is_found_by_its_section():
    assert [found.evidence.quote for found in index().best("cost")] == ["Each was 900 euros."]


def test_nothing_is_found_without_a_word_in_common():
    assert index().best("otters") == index().best("") == []


def test_the_reranker_finds_the_sentence_that_answers(reranker_model):
    best = index(open_reranker(reranker_model, "onnx/model_quint8_avx2.onnx", [])).best("Where is the harbour?")
    assert best[0].evidence.quote == "The harbour lies in Norway."
    assert best[0].relevance > 0


def test_offline_with_no_reranker_there_is_none():
    assert open_reranker("cross-encoder/ms-marco-MiniLM-L6-v2", "onnx/model.onnx", []) is None


def test_an_embedding_model_is_refused_as_a_reranker(embedding_model):
    with pytest.raises(ConfigError, match="cannot be used as a reranker"):
        open_reranker(embedding_model, "onnx/model_quantized.onnx", [])
