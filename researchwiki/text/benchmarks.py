"""Public benchmarks that papers name with no introduction, and the other names that they go by."""

_NAMES = """
    AgentBench, AIME 2024|AIME24, AIME 2025|AIME25, ALFWorld, AlpacaEval, AMC 2023|AMC23, AmbigNQ, ANLI, AppWorld, APPS,
    AQuA|AQuA-RAT, ARC-Challenge|ARC-c, ARC-Easy|ARC-e, Arena-Hard, ASDiv, ASQA, Bamboogle, BEIR, BFCL,
    BIG-Bench Hard|BBH, BigCodeBench, BoolQ, BrowseComp, ChartQA, CIFAR-10, CIFAR-100, Cityscapes, CiteSeer,
    CNN/DailyMail|CNN/DM|CNNDM, COCO|MS-COCO, CoLA, CommonsenseQA|CSQA, CoNLL-2003, COPA, CoQA, Cora, CuratedTREC,
    DocVQA, DROP, ELI5, Fashion-MNIST, FEVER, Flickr30k, GAIA, Game of 24|GameOf24, GLUE, GovReport, GPQA, GPQA-Diamond,
    GQA, GSM8K, HellaSwag, HotpotQA, HumanEval, HumanEval+, IFEval, ImageNet|ImageNet-1K, LAMBADA, LibriSpeech,
    LiveCodeBench, LoCoMo, LongBench, LongMemEval, MATH, MATH-500|MATH500, MathVista, MAWPS, MBPP, MBPP+, MedMCQA,
    MedQA, MGSM, Mind2Web, MiniF2F, MMBench, MMLU, MMLU-Pro, MMMU, MNIST, MNLI|MultiNLI, MRPC,
    MS MARCO|MSMARCO|MS-MARCO, MT-Bench, MultiArith, MuSiQue, NarrativeQA,
    Natural Questions|NaturalQuestions|NQ|NaturalQuestions-Open|NQ-Open,
    OlympiadBench, OpenBookQA|OBQA, OSWorld, Penn Treebank|PTB, PIQA, PopQA, PubMedQA, QMSum, QNLI, QQP, RACE-high,
    RACE-middle, RTE, SAMSum, ScienceQA, ScienceWorld, SciFact, SciQ, SimpleQA, SIQA, SNLI, SQuAD, SST-2, StrategyQA,
    STS-B, SuperGLUE, SVAMP, SVHN, SWAG, SWE-bench, SWE-bench Lite, SWE-bench Verified, TextVQA, Tiny-ImageNet,
    TriviaQA|TQA, TruthfulQA, VisualWebArena, VQAv2, WebArena, WebArena-Lite, WebQuestions|WebQS|WebQ|WQ, WebShop,
    WebVoyager, WikiSQL, WikiText-103, WikiText-2, WinoGrande, XCOPA, XNLI, XSum, 2WikiMultihopQA|2Wiki|2WikiMQA
"""

# Each spelling, and the usual name.
BENCHMARKS = {
    spelling: names.strip().partition("|")[0] for names in _NAMES.split(",") for spelling in names.strip().split("|")
}

# These are scored in one way, so a table of results on them need not name its metric.
_SCORED_BY_ACCURACY = """
    AIME 2024, AIME 2025, AMC 2023, ANLI, AQuA, ARC-Challenge, ARC-Easy, ASDiv, BIG-Bench Hard, BoolQ, CommonsenseQA,
    COPA, GPQA, GPQA-Diamond, GSM8K, HellaSwag, MATH, MATH-500, MAWPS, MedMCQA, MedQA, MGSM, MMLU, MMLU-Pro, MMMU, MNLI,
    MultiArith, OpenBookQA, PIQA, QNLI, RACE-high, RACE-middle, RTE, SciQ, SIQA, SNLI, SST-2, StrategyQA, SVAMP, SWAG,
    WinoGrande, XCOPA, XNLI
"""
_USUAL_METRICS = {
    spelling.lower(): "accuracy"
    for spelling, name in BENCHMARKS.items()
    if name in map(str.strip, _SCORED_BY_ACCURACY.split(","))
}


def usual_metric(dataset: str) -> str:
    return _USUAL_METRICS.get(dataset.lower(), "")
