"""Word lists that tell a term of art from ordinary academic prose. Nouns are in the singular."""

import re

from researchwiki.text.words import word_set

# Nouns that end the name of a technique or a subject: "beam search", "reward model".
TECHNICAL_HEADS = word_set("""
    adaptation agent alignment analysis answering attack attention augmentation autoencoder bias cache calibration
    calling classification cloning clustering coding completion complexity compression computing consistency debate
    decoding decomposition descent detection diffusion distillation divergence embedding encoding engineering entropy
    estimation extraction feedback function generalization generation gradient graph inference injection intelligence
    law learning likelihood loss machine memory microscopy mining model modeling modelling navigation network
    normalization optimization parallelism parsing planning pre-training prediction pretraining processing programming
    prompting pruning quantization reasoning recognition regression regularization retrieval rewriting sampling scaling
    search segmentation shift spectroscopy summarization supervision synthesis theorem theory training transform
    transformer translation tuning understanding use verification vision voting window workflow
""")

# Single words that are subjects in their own right.
SUBJECTS = word_set("""
    backpropagation chain-of-thought cross-attention cross-entropy decision-making distillation dropout explainability
    factuality fairness fine-tuning finetuning hallucination instruction-tuning interpretability jailbreak
    mixture-of-experts overfitting pre-training pretraining quantization reranking self-attention self-consistency
    self-reflection self-supervision self-training summarization tokenization toxicity truthfulness
""")

# Nouns that make a phrase a mere description: "experimental result", "model size".
VAGUE_HEADS = word_set("""
    ability accuracy advance algorithm amount answer application approach architecture area article aspect author
    baseline behavior benchmark capability case category challenge change choice class comparison component condition
    configuration content context contribution cost data dataset design detail development difference direction document
    domain effect efficiency effort environment error evaluation example experiment factor feature field figure finding
    form format framework gain goal group improvement information input instance issue item kind knowledge length level
    limitation list manner mechanism method methodology metric module need number one order output pair paper paradigm
    parameter part pattern performance phase pipeline point problem procedure process prompt property quality query
    question range rate research response result role sample scale scenario score section set setting setup size
    solution source stage state step strategy structure study system table task technique term test text time token tool
    type user value variant version way word work year
""")

# Words that describe a thing without being part of its name.
VAGUE_MODIFIERS = word_set("""
    able accurate actual additional advanced appropriate automatic available average bad base baseline basic best better
    big bigger billion broad candidate certain challenging classic clear combine common competitive complete complex
    comprehensive consistent contemporary conventional core correct corresponding critical crucial current detailed
    different difficult direct distinct diverse downstream early easy effective efficient eight empirical enable enables
    enhance entire essential excellent existing experimental explicit extensive external few fewer final first five
    fixed follow following four fourth frozen full fundamental future general generate generated given good great
    greater high higher highest human-like important improve improved improves improving include includes including
    incorrect individual initial intermediate internal key larger largest last late latest leading least less limited
    little long longer low lower main major make makes making many million modern more most multiple necessary need new
    next nine novel numerous optimal original particular perform performing poor popular possible potential powerful
    practical present previous primary prior promising proposed provide provides qualitative quantitative real
    real-world recent related relative relevant represent require requires requiring resulting rich right robust second
    separate seven several short shorter show shows significant similar simple single six small smaller smallest
    specific standard state-of-the-art strong stronger subsequent substantial successful sufficient superior target ten
    third three top total traditional trained true two typical underlying unified unique used useful uses using vanilla
    various weak whole wide widely wrong
""")

# Capitalised words and acronyms that are no subject of research.
NOT_NAMES = word_set("""
    ai al algorithm all and answer api appendix april arxiv august avg bench chapter chinese ci corollary cpu december
    definition doi english eq eqs equation example false february fig figs figure french gb german ghz github gpu html
    http https id ii iii iv ix january json july june lemma march may mb no not november october ok or pdf proposition
    python qa question ref refs sd sec section september sota step tab table theorem true uk url us usa usd vi vii viii
    yes
""")

# Acronyms of whole fields, which stand before "dataset" and "model" without being one.
FIELDS = word_set("cnn llm lm lstm ml mlp moe nlg nli nlp nlu rag rl rlhf rnn sft vlm")

LABS = word_set("AI2 Alibaba Anthropic Baidu CERN Cohere DeepMind EleutherAI Meta Microsoft NASA NVIDIA OpenAI")

METRIC = re.compile(
    r"(?:sacre)?bleu(?:-\d)?|rouge(?:-[\dl])?|meteor|bertscore|cider|f1|f-?score|exact[ -]match|em|perplexity|ppl|auc"
    r"|auroc|ndcg(?:@\w+)?|mrr(?:@\w+)?|wer|fid|psnr|ssim|rmse|mse|mae|m?iou|(?:pass|recall|hits?|precision)@\w+"
    r"|(?:success|win|pass|word error) rate",
    re.IGNORECASE,
)
