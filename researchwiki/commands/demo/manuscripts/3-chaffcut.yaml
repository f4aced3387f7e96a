title: "Chaffcut: Filtering Passages for Retrieval-Augmented Generation"
authors: [Anselm Drovik, Priya Castellune]
affiliation: Northwold College
date: 6 April 2026
abstract: >-
  Retrieval-augmented generation (RAG) often fails because the right passage arrives among many plausible wrong
  ones. We present Chaffcut, a small filter that removes distracting passages before a large language model (LLM)
  reads them. Chaffcut reaches an exact match of 61.2% on FernQA, against 52.6% for standard RAG. The filter learns
  from the mistakes of the reader and needs no relevance labels.
sections:
  - heading: Introduction
    body:
      - >-
        Retrieval-augmented generation (RAG) is a method in which a model answers a question from passages that a
        search engine has found. Retrieving more passages makes it likelier that the answer is among them. It also
        gives the large language model (LLM) more chances to be misled, since the passages that rank just below the
        right one tend to look very much like it.
      - >-
        Waymark showed that an agent does better when it sees a few relevant notes in place of its whole history
        [1]. We ask whether the same holds for question answering. The usual remedy, a reranker, sorts passages by
        topic. We argue that a passage should be judged by its effect on the answer.
  - heading: Method
    body:
      - >-
        Chaffcut places a cross-encoder filter, initialised from Tamarin-2B, between a keyword retriever and a
        frozen Tamarin-13B reader [2]. The retriever returns 20 passages, and the filter keeps those whose predicted
        usefulness exceeds a fixed threshold.
      - caption: "Figure 1: Overview of Chaffcut. The filter is trained on the effect that each passage has on the reader."
        steps: [Keyword retriever, Cross-encoder filter, Kept passages, LLM reader]
        feedback: follow-up query
      - >-
        The filter is trained with a pairwise ranking loss on labels that come from leaving out one passage at a
        time. A passage is useful if the answer becomes wrong without it, and distracting if the answer becomes
        right. We collect these labels once, on 9,000 training questions.
      - >-
        When no passage passes the filter, the reader writes a follow-up query and the retriever runs again, for at
        most three rounds. This lets the system find the second fact of a question whose wording only points to the
        first.
  - heading: Experimental Setup
    body:
      - >-
        We evaluate on the 1,200 test questions of FernQA, each of which needs facts from two or more documents [3].
        We report exact match (EM), the share of answers that equal the reference answer, and the F1 score over
        words. Standard RAG reads all 20 passages, and reranked RAG reads the five that a topical reranker prefers.
  - heading: Results
    body:
      - >-
        Chaffcut reaches an exact match of 61.2% on FernQA, against 52.6% for standard RAG. Chaffcut also raises the
        F1 score on FernQA from 63.0% to 71.8%. As Table 1 shows, reranking by topic recovers less than half of the
        gain.
      - caption: "Table 1: Exact match and F1 on FernQA."
        rows:
          - [Method, Exact match (%), F1 (%)]
          - [Standard RAG, "52.6", "63.0"]
          - [Reranked RAG, "56.1", "66.7"]
          - [Chaffcut, "61.2", "71.8"]
      - >-
        The filter keeps 3.4 passages per question on average, which cuts the latency of an answer by 29% compared
        with standard RAG. Most of the passages that it removes mention the right entity at the wrong time, such as
        a former holder of an office.
  - heading: Limitations
    body:
      - >-
        The filter is tied to the reader that produced its labels, and may need new labels when the reader changes.
        Chaffcut wrongly removes a necessary passage for 6% of the questions, and the reader then tends to guess. We
        did not test documents that were written to deceive the filter. The code is public, but the training labels
        are not released.
  - heading: Conclusion
    body:
      - >-
        Judging passages by their effect on the answer makes RAG both more accurate and faster. Future work should
        examine whether one filter can serve several readers.
references:
  - >-
    Renata Oyelark, Davit Murnane, and Suki Brandvold. Waymark: Episodic Memory for Tool-Using Agents. Workshop on
    Imagined Agents, 2026.
  - >-
    Odile Fenmarsh and Tariq Lindqvarn. The Tamarin Family of Open Language Models. Journal of Invented Results,
    2025.
  - >-
    Bram Holloweck and Chiara Nandakor. FernQA and PatchYard: Two Test Beds for Reasoning in Several Steps. Journal
    of Invented Results, 2025.
