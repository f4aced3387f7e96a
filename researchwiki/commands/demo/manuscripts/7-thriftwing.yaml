title: "Thriftwing: Routing Easy Agent Steps to a Small Model"
authors: [Suki Brandvold, Emeka Dunsterly, Ilse Varnhout]
affiliation: University of Eastmere
date: 21 September 2026
abstract: >-
  Agents send every step of a task to a large language model (LLM), although most steps are routine. We introduce
  Thriftwing, a router that gives each step to a small model first and calls the large model only when a verifier
  doubts the result. Thriftwing lowers the cost per task on QuayBench by 57% compared with Gatewren, while the
  success rate falls from 64.7% to 63.5%. The router reuses a verifier that the agent already has, so it adds no new
  model.
sections:
  - heading: Introduction
    body:
      - >-
        A long task holds a few hard decisions and a great deal of clerical work. Looking up a container or copying
        a date into a form does not need a large language model (LLM), yet current agents pay the same price for
        every step. On QuayBench, where a task takes dozens of calls, this cost decides whether tool use is worth
        automating at all [1].
      - >-
        Model routing is the practice of choosing, for each request, the cheapest model that can handle it. The
        difficulty is to know in advance which requests are easy. We avoid that prediction by letting the small
        model try, and checking its work. A recent study of multi-agent debate argues that methods should be
        compared at equal cost [2], so we report cost beside every result.
  - heading: Method
    body:
      - >-
        Thriftwing uses Tamarin-2B to draft every tool call and keeps a frozen Tamarin-13B model in reserve for the
        hard steps [3]. Both models read their context from the episodic memory buffer (EMB) of Waymark, so a task
        can pass between them without replaying its history [4].
      - caption: "Figure 1: Overview of Thriftwing. The large model is called only for drafts that the verifier doubts."
        steps: [Small model drafts a call, Verifier scores the draft, Large model redoes it if risky, Tool runs the call]
        feedback: next step
      - >-
        The router scores each draft with the step-level verifier (SLV) of Gatewren and passes the step to the large
        model when the risk exceeds 0.2 [5]. The small model is fine-tuned with a distillation loss on 60,000 calls
        that the large model made in successful training runs. Failed calls are explained to both models by the
        error rewriter of TidyLoop [6].
  - heading: Experimental Setup
    body:
      - >-
        We measure the task success rate (TSR) and the cost per task on the 480 tasks of QuayBench, as means over
        three seeds. Cost counts every token of every model, including the verifier, at the price of rented
        hardware. Random routing sends the same share of steps to the large model, but chooses them by chance.
  - heading: Results
    body:
      - >-
        Thriftwing reaches a success rate of 63.5% on QuayBench, against 64.7% for Gatewren. Thriftwing lowers the
        cost per task on QuayBench from 14.0 cents to 6.0 cents, a saving of 57%. Table 1 shows that the choice of
        steps matters, since random routing costs about as much and fails far more often.
      - caption: "Table 1: Success rate and cost per task on QuayBench."
        rows:
          - [Method, Success rate (%), Cost per task (cents)]
          - [Gatewren, "64.7", "14.0"]
          - [Small model alone, "39.8", "3.1"]
          - [Random routing, "48.6", "5.9"]
          - [Thriftwing, "63.5", "6.0"]
      - >-
        The small model handles 76% of all steps on QuayBench without help. The large model is called most often at
        the start of a task and just after an error, which are the moments when a plan has to be made or changed.
  - heading: Limitations
    body:
      - >-
        Thriftwing inherits the blind spots of its verifier, because a wrong draft that looks safe never reaches the
        large model. We evaluated only one benchmark, and the saving may shrink on tasks with fewer routine steps.
        An attacker could raise the cost of a task by sending inputs that force every step to the large model. We
        release the router, but not the weights of the distilled model.
  - heading: Conclusion
    body:
      - >-
        A verifier that was built for safety can also decide when a large model is worth its price. Future work
        should adapt the threshold to the stakes of each task.
references:
  - >-
    Ilse Varnhout, Kwabena Teslow, and Noor Haddrick. QuayBench: A Benchmark for Long-Horizon Tool Use. Workshop on
    Imagined Agents, 2026.
  - >-
    Marit Quillfeldt and Obinna Starrow. Multi-Agent Debate Does Not Improve Question Answering at Equal Cost.
    Journal of Invented Results, 2026.
  - >-
    Odile Fenmarsh and Tariq Lindqvarn. The Tamarin Family of Open Language Models. Journal of Invented Results,
    2025.
  - >-
    Renata Oyelark, Davit Murnane, and Suki Brandvold. Waymark: Episodic Memory for Tool-Using Agents. Workshop on
    Imagined Agents, 2026.
  - >-
    Yusra Pellingham, Renata Oyelark, and Joaquin Thessaly. Gatewren: Verifying Each Step Before an Agent Acts.
    Workshop on Imagined Agents, 2026.
  - >-
    Leopold Ashgrieve and Hana Wrenmoor. TidyLoop: Readable Errors Make Simple Agents Stronger. Workshop on Imagined
    Agents, 2026.
