title: Multi-Agent Debate Does Not Improve Question Answering at Equal Cost
authors: [Marit Quillfeldt, Obinna Starrow]
affiliation: Saltmarsh University
date: 22 June 2026
abstract: >-
  Multi-agent debate is widely believed to make a large language model (LLM) more accurate, but it is rarely
  compared with a baseline that spends as much. We present a preregistered study that compares debate with majority
  voting under the same token budget. Debate gives no significant improvement in exact match on FernQA, with 62.4%
  against 62.1% for majority voting (p = 0.74). Agents that read the same passages make the same mistakes, and
  discussion does not correct them.
sections:
  - heading: Introduction
    body:
      - >-
        Multi-agent debate is a procedure in which several copies of a model answer a question, read the answers of
        the others and revise their own. The idea is attractive because it needs no training and resembles the way
        that people find errors. It also multiplies the cost of every answer, so a fair test must give the same
        budget to a simpler method.
      - >-
        There is reason for doubt. The authors of Gatewren found that a large language model (LLM) gains little from
        checking its own steps [1]. If one model cannot see its own errors, three copies of that model may not see
        them either. We test this on a strong system for retrieval-augmented generation (RAG), where the evidence is
        the same for every agent.
  - heading: Method
    body:
      - >-
        The debate system uses three Tamarin-13B agents that exchange answers and reasons for two rounds before a
        final vote [2]. Each agent must quote the passage that supports its answer. We chose the number of agents
        and rounds on the development questions, to give debate its best chance.
      - >-
        The majority voting baseline samples independent answers from one model until it has used as many tokens as
        the debate. The most frequent answer wins, and ties go to the answer that was sampled first. Both systems
        read the same passages, which the Chaffcut filter selects from the output of a keyword retriever [3].
      - >-
        Our analysis uses a paired bootstrap test with 10,000 resamples, and was registered before any test question
        was run. We fixed a gain of two points as the smallest that would justify the added complexity of debate.
  - heading: Experimental Setup
    body:
      - >-
        We use all 1,200 test questions of FernQA [4]. The main measure is exact match (EM), and we also report the
        F1 score over words. A single pass of Chaffcut shows what can be had without any extra sampling.
  - heading: Results
    body:
      - >-
        Debate gives no significant improvement in exact match on FernQA, with 62.4% against 62.1% for majority
        voting (n = 1,200, p = 0.74). The 95% confidence interval for the difference runs from -1.3 to 1.9 points,
        which excludes the gain that we had fixed in advance. Table 1 gives both measures.
      - caption: "Table 1: Exact match and F1 on FernQA."
        rows:
          - [Method, Exact match (%), F1 (%)]
          - [Chaffcut, "61.2", "71.8"]
          - [Majority voting, "62.1", "72.6"]
          - [Debate, "62.4", "72.5"]
      - >-
        Debate uses 8.7 times as many tokens per question as a single pass of Chaffcut. The three agents already
        agree before any discussion on 81% of the FernQA questions. On the other questions, a confident wrong agent
        persuades a right one about as often as the reverse.
  - heading: Limitations
    body:
      - >-
        All of our agents share one model, so the result may not hold for debates between different models. We
        studied only short factual answers, and did not test mathematics or tool use. The study is too small to rule
        out a gain of about one point. We release the registration, the prompts and every transcript.
  - heading: Conclusion
    body:
      - >-
        At equal cost, debate did no better than counting independent answers. It remains an open question whether
        agents that read different evidence have more to teach each other.
references:
  - >-
    Yusra Pellingham, Renata Oyelark, and Joaquin Thessaly. Gatewren: Verifying Each Step Before an Agent Acts.
    Workshop on Imagined Agents, 2026.
  - >-
    Odile Fenmarsh and Tariq Lindqvarn. The Tamarin Family of Open Language Models. Journal of Invented Results,
    2025.
  - >-
    Anselm Drovik and Priya Castellune. Chaffcut: Filtering Passages for Retrieval-Augmented Generation. Journal of
    Invented Results, 2026.
  - >-
    Bram Holloweck and Chiara Nandakor. FernQA and PatchYard: Two Test Beds for Reasoning in Several Steps. Journal
    of Invented Results, 2025.
