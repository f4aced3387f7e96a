title: "QuayBench: A Benchmark for Long-Horizon Tool Use"
authors: [Ilse Varnhout, Kwabena Teslow, Noor Haddrick]
affiliation: University of Eastmere
date: 12 January 2026
abstract: >-
  Most tests of tool use end after two or three calls, long before the mistakes that matter in practice have had
  time to appear. We introduce QuayBench, a benchmark of 480 long-horizon tasks in which a large language model
  (LLM) agent runs a simulated cargo port through 36 tools. The best agent that we tested, PlanFirst, reaches a
  success rate of 46.8% on QuayBench, against 91.0% for human operators. Most failures begin with a forgotten
  constraint or an invalid call, not with a bad plan.
sections:
  - heading: Introduction
    body:
      - >-
        Tool use is the ability of a language model to act on the world by calling programs and reading their
        replies. A large language model (LLM) can now book a single delivery with ease. Real work is longer: a
        booking changes a schedule, the schedule changes a customs deadline, and an error made at the third step may
        only show at the thirtieth.
      - >-
        Existing test beds say little about this setting. FernQA asks for a few look-ups that change nothing, and
        PatchYard grades one final patch [2]. We want tasks in which every call has consequences, and in which
        success can be decided by a program and not by a judge.
  - heading: Benchmark Design
    body:
      - >-
        QuayBench consists of a deterministic port simulator, 36 typed tools and 480 tasks that need a median of 27
        calls each. The tools cover berths, cranes, containers, customs and invoices. Each task is a request from a
        shipping company, such as moving refrigerated cargo to an earlier vessel without breaking its cold chain.
      - caption: "Figure 1: Overview of QuayBench. The agent acts until it stops, and only the final state is graded."
        steps: [LLM agent, 36 typed tools, Port simulator, Tool reply]
        feedback: next step
      - >-
        A state checker compares the final database of the simulator with the goal conditions of the task, so any
        valid route to the goal is accepted. We define the task success rate (TSR) as the share of tasks that meet
        every goal condition within 60 calls. The simulator also counts invalid calls, which are calls that break
        the schema or the preconditions of a tool.
      - >-
        A template generator builds the tasks from 40 scenarios, and a search procedure proves that each task has a
        solution. A separate set of 2,000 training tasks comes from other scenarios, so that no test scenario is
        seen in training.
  - heading: Experimental Setup
    body:
      - >-
        We evaluate two agents, both built on the frozen Tamarin-13B model [1]. PlainLoop alternates one thought
        with one call and keeps the whole history in its prompt. PlanFirst writes a numbered plan before it acts and
        revises the plan after each error. Agent results are means over three seeds. Twelve human operators solved
        the same tasks through a web form.
  - heading: Results
    body:
      - >-
        PlainLoop reaches a success rate of 41.5% on QuayBench. PlanFirst reaches a success rate of 46.8% on
        QuayBench, while human operators reach 91.0%. Table 1 shows that planning also removes some of the invalid
        calls.
      - caption: "Table 1: Success rate and invalid calls on QuayBench."
        rows:
          - [Method, Success rate (%), Invalid calls (%)]
          - [PlainLoop, "41.5", "14.2"]
          - [PlanFirst, "46.8", "11.9"]
          - [Human operators, "91.0", "1.3"]
      - >-
        We read 200 failed runs to find the first wrong step in each. A forgotten constraint caused 44% of these
        failures, an invalid call caused 31%, and a wrong plan caused 25%. In a typical case the agent learns early
        that a container must stay powered, and twenty calls later parks it on an unpowered quay.
  - heading: Limitations
    body:
      - >-
        QuayBench covers a single domain, and its rankings may not carry over to web browsing or programming. The
        simulator never times out or returns stale data, so the benchmark does not test recovery from unreliable
        tools. Because the tasks are public, future models may see them during training and score too well. We
        release the simulator and all tasks, but not the recordings of the human operators.
  - heading: Conclusion
    body:
      - >-
        QuayBench shows that agents which handle short tasks well still fail more than half of the long ones. Future
        work should test whether better memory or earlier checks can close the gap to human operators.
references:
  - >-
    Odile Fenmarsh and Tariq Lindqvarn. The Tamarin Family of Open Language Models. Journal of Invented Results,
    2025.
  - >-
    Bram Holloweck and Chiara Nandakor. FernQA and PatchYard: Two Test Beds for Reasoning in Several Steps. Journal
    of Invented Results, 2025.
