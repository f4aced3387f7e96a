title: "Gatewren: Verifying Each Step Before an Agent Acts"
authors: [Yusra Pellingham, Renata Oyelark, Joaquin Thessaly]
affiliation: Larkfield Institute of Technology
date: 18 May 2026
columns: 2
abstract: >-
  One wrong tool call can ruin a long task, and some calls cannot be undone. We introduce Gatewren, an agent in
  which a small step-level verifier (SLV) inspects every call that a large language model (LLM) proposes and blocks
  the harmful ones before they run. Gatewren reaches a success rate of 64.7% on QuayBench, against 58.3% for
  Waymark. The verifier is trained on simulated outcomes and needs no human labels.
sections:
  - heading: Introduction
    body:
      - >-
        An agent that writes an essay can revise it, but an agent that releases a container cannot call the ship
        back. In tool use, the moment to catch an error is before the call runs. Most agents built on a large
        language model (LLM) only learn of an error from the reply, when the damage is already done.
      - >-
        Memory removes one source of such errors. Waymark keeps the constraints of a task in an episodic memory
        buffer (EMB), yet its authors note that it still sends malformed and irreversible calls [2]. We extend
        Waymark with a second model whose only job is to say no. A step-level verifier (SLV) is a model that judges
        one proposed action at a time, before its result is known.
  - heading: Related Work
    body:
      - >-
        QuayBench made long tasks measurable and identified invalid calls as a leading cause of failure [1]. In
        retrieval-augmented generation (RAG), Chaffcut trains a small filter on the effect that each passage has on
        the final answer [3]. We borrow that idea and apply it to the outputs of a model in place of its inputs.
  - heading: Method
    body:
      - >-
        Gatewren pairs a frozen Tamarin-13B planner with a Tamarin-2B verifier that scores each proposed call before
        it reaches the tool [4]. Both models read the same notes from the EMB. Figure 1 shows the path of one call.
      - caption: "Figure 1: Overview of Gatewren. A call runs only after the verifier has let it through."
        steps: [Memory buffer, LLM planner, Step verifier, Tool call]
        feedback: new notes
      - >-
        The SLV is trained with a focal loss on 84,000 calls, each labelled by whether the task could still be
        solved after it. We obtain the labels by copying the state of the simulator after each call and searching
        for a route to the goal. Only the QuayBench training tasks are used for this.
      - >-
        A gate blocks any call whose predicted risk is above 0.6 and returns a one-sentence objection to the
        planner. The planner then proposes another call. After three objections in a row, the gate lets the least
        risky proposal through, so that the agent cannot stall.
      - >-
        Read-only tools bypass the verifier, since their calls cannot change the state of the task. This exemption
        covers about half of all calls and keeps the added delay small.
  - heading: Experimental Setup
    body:
      - >-
        We report the task success rate (TSR) on QuayBench and on PatchYard [5], as means over three seeds. The
        baselines are PlanFirst and Waymark, whose published results we reproduced with the code of their authors.
        We also test self-checking, in which the planner reviews its own call in place of a trained verifier.
  - heading: Results
    body:
      - >-
        Gatewren reaches a success rate of 64.7% on QuayBench, against 58.3% for Waymark. On PatchYard, Gatewren
        reaches a success rate of 36.5%, against 33.9% for Waymark. Table 1 shows that self-checking adds far less
        than a trained verifier does.
      - caption: "Table 1: Success rate (%) on QuayBench and PatchYard."
        rows:
          - [Method, QuayBench, PatchYard]
          - [PlanFirst, "46.8", "27.4"]
          - [Waymark, "58.3", "33.9"]
          - [Self-checking, "59.9", "34.6"]
          - [Gatewren, "64.7", "36.5"]
      - >-
        Gatewren cuts the share of QuayBench runs with irreversible damage from 12.4% to 4.1%. Verification
        increases the latency of a task by 22% compared with Waymark. The gain is smaller on PatchYard, where a bad
        edit can usually be reverted and an early warning is worth less.
      - >-
        The objections are useful in themselves. When the gate names the constraint that a call would break, the
        next proposal is usually correct. When it only refuses, the planner often sends the same call again with the
        arguments in another order.
  - heading: Limitations
    body:
      - >-
        Training the verifier requires a simulator whose state can be copied, which few real services offer. The
        verifier wrongly blocks 7% of correct calls, mostly on tools that were rare in training. Gatewren is not a
        security boundary, because an attacker who controls a tool reply can mislead both models at once. We release
        the code and the weights of the verifier.
  - heading: Conclusion
    body:
      - >-
        A small model that checks each step prevents most of the lasting damage that a larger model would cause.
        Future work should study how to train such a verifier from the logs of real systems.
references:
  - >-
    Ilse Varnhout, Kwabena Teslow, and Noor Haddrick. QuayBench: A Benchmark for Long-Horizon Tool Use. Workshop on
    Imagined Agents, 2026.
  - >-
    Renata Oyelark, Davit Murnane, and Suki Brandvold. Waymark: Episodic Memory for Tool-Using Agents. Workshop on
    Imagined Agents, 2026.
  - >-
    Anselm Drovik and Priya Castellune. Chaffcut: Filtering Passages for Retrieval-Augmented Generation. Journal of
    Invented Results, 2026.
  - >-
    Odile Fenmarsh and Tariq Lindqvarn. The Tamarin Family of Open Language Models. Journal of Invented Results,
    2025.
  - >-
    Bram Holloweck and Chiara Nandakor. FernQA and PatchYard: Two Test Beds for Reasoning in Several Steps. Journal
    of Invented Results, 2025.
