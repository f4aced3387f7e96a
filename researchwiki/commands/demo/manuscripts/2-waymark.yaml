title: "Waymark: Episodic Memory for Tool-Using Agents"
authors: [Renata Oyelark, Davit Murnane, Suki Brandvold]
affiliation: Larkfield Institute of Technology
date: 2 March 2026
columns: 2
abstract: >-
  An agent built on a large language model (LLM) tends to forget constraints that it met early in a long task. We
  propose Waymark, an agent that writes short notes to an episodic memory buffer (EMB) and retrieves only the
  relevant ones before each tool call. Waymark reaches a success rate of 58.3% on QuayBench, against 46.8% for
  PlanFirst. The gain carries over to program repair, and the language model itself needs no training.
sections:
  - heading: Introduction
    body:
      - >-
        Long-horizon tool use fails in a characteristic way. The agent reads an important fact, carries on with
        other work, and later acts as though it had never seen that fact. The authors of QuayBench found that a
        forgotten constraint is the most common cause of failure [1]. The fact is usually still in the prompt,
        buried under pages of tool output.
      - >-
        A longer context window does not help a large language model (LLM) to find what is already there. We take
        the opposite course and make the prompt shorter. Episodic memory is a store of specific past events that an
        agent can search while it works. Our agent keeps such a store, and sees only the few events that bear on its
        next step.
  - heading: Related Work
    body:
      - >-
        Retrieval-augmented generation (RAG) gives a model passages from a fixed collection, and is the usual
        approach to question answering on FernQA [2]. Our collection is different in that the agent writes it during
        the task, and later entries can make earlier ones false. Planning agents such as PlanFirst [1] keep a list
        of intentions, but no record of what they have learned along the way.
  - heading: Method
    body:
      - >-
        Waymark adds three components to a frozen Tamarin-13B model [3]: a note writer, an episodic memory buffer
        (EMB) and a retriever. Figure 1 shows how they fit together.
      - caption: "Figure 1: Overview of Waymark. Each tool reply becomes a note, and a few notes return to the prompt."
        steps: [Note writer, Memory buffer, Retriever, LLM agent]
        feedback: tool reply
      - >-
        The note writer uses Tamarin-2B to turn each tool reply into one sentence that names the object, the fact
        and the step at which it was seen. The raw reply is then dropped from the prompt. A reply that holds nothing
        new produces no note.
      - >-
        The EMB stores up to 256 notes and replaces an old note when a newer one describes the same property of the
        same object. This rule matters because the world changes as the agent acts: a berth that was free ten steps
        ago may now be taken. Notes that state a requirement of the task are never replaced.
      - >-
        The retriever is a dual encoder, trained with a contrastive loss, that selects the eight notes closest to
        the current goal of the agent. Its training pairs come from successful runs on the QuayBench training tasks.
        A note counts as relevant to a call when the arguments of the call mention the object of the note.
  - heading: Experimental Setup
    body:
      - >-
        We measure the task success rate (TSR) on the 480 tasks of QuayBench and on the 300 program repair tasks of
        PatchYard [2]. The baseline is PlanFirst with the same language model and the same limit on calls. The
        retriever is not trained again for PatchYard. All results are means over three seeds.
  - heading: Results
    body:
      - >-
        Waymark reaches a success rate of 58.3% on QuayBench, against 46.8% for PlanFirst. On PatchYard, Waymark
        reaches a success rate of 33.9%, against 27.4% for PlanFirst. Table 1 also shows that a memory which never
        replaces its notes gives up much of the gain.
      - caption: "Table 1: Success rate (%) on QuayBench and PatchYard."
        rows:
          - [Method, QuayBench, PatchYard]
          - [PlanFirst, "46.8", "27.4"]
          - [Append-only memory, "51.2", "30.1"]
          - [Waymark, "58.3", "33.9"]
      - >-
        Waymark uses 38% fewer prompt tokens than PlanFirst on QuayBench, even when the note writer is counted. The
        saving grows with the length of the task, because the prompt stays the same size while the history does not.
      - >-
        The remaining failures are of a different kind from those that we set out to fix. The agent now recalls the
        right constraint, but still sends calls with a wrong unit or a missing argument. Some of these calls change
        the state of the port in ways that cannot be undone.
  - heading: Limitations
    body:
      - >-
        Waymark cannot recover a detail that the note writer left out, because the raw tool reply is discarded. A
        malicious tool reply could plant a false note that stays in memory for the rest of the task. We tested only
        one family of language models, and only tasks written in English. We release the code and the weights of the
        retriever.
  - heading: Conclusion
    body:
      - >-
        A small memory that is kept up to date serves an agent better than a complete history. It remains an open
        question whether notes from one task can safely be reused in another.
references:
  - >-
    Ilse Varnhout, Kwabena Teslow, and Noor Haddrick. QuayBench: A Benchmark for Long-Horizon Tool Use. Workshop on
    Imagined Agents, 2026.
  - >-
    Bram Holloweck and Chiara Nandakor. FernQA and PatchYard: Two Test Beds for Reasoning in Several Steps. Journal
    of Invented Results, 2025.
  - >-
    Odile Fenmarsh and Tariq Lindqvarn. The Tamarin Family of Open Language Models. Journal of Invented Results,
    2025.
