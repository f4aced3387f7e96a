title: "TidyLoop: Readable Errors Make Simple Agents Stronger"
authors: [Leopold Ashgrieve, Hana Wrenmoor]
affiliation: Copperfen Research Laboratory
date: 10 August 2026
abstract: >-
  Progress in tool use is measured against simple baselines that are seldom examined. We propose TidyLoop, a thin
  wrapper that rewrites raw tool errors into short instructions that a large language model (LLM) can follow.
  TidyLoop reaches a success rate of 55.4% on QuayBench, against 49.2% for PlainLoop. Our PlainLoop baseline is
  itself stronger than the published one, which suggests that some reported gains are too large.
sections:
  - heading: Introduction
    body:
      - >-
        Recent agents add more and more machinery to a large language model (LLM). Waymark adds an episodic memory
        buffer (EMB) [2], and Gatewren adds a step-level verifier (SLV) on top of it [3]. Each addition needs
        training data and another model to serve. Before paying that price, a practitioner should know how far the
        simplest agent can go.
      - >-
        We began by running PlainLoop, the baseline of the QuayBench paper [1], and reading its transcripts. The
        agent rarely lacked a plan. More often it received a long stack trace, failed to find the one line that
        mattered, and repeated the same call until its budget ran out.
  - heading: Method
    body:
      - >-
        TidyLoop wraps a frozen Tamarin-13B model in the same loop as PlainLoop and changes only the text of failed
        tool replies [4]. It has no learned parts and makes no extra model calls. Replies to successful calls are
        passed on untouched.
      - >-
        An error rewriter uses the schema of the tool to replace each stack trace with the faulty argument, the rule
        that it broke and one valid example. The rewriter consists of 14 rules, which we wrote while looking only at
        the training tasks. An error that matches no rule is cut to its last line.
      - >-
        A repeat detector hashes every failed call and refuses to send an identical call again until the state of
        the task has changed. The agent is told that it has already tried this call, and is shown the earlier error
        once more.
  - heading: Experimental Setup
    body:
      - >-
        We measure the task success rate (TSR) on the 480 tasks of QuayBench, with the standard limit of 60 calls.
        We wrote our own implementation of PlainLoop from its published description. All results are means over five
        seeds.
  - heading: Results
    body:
      - >-
        PlainLoop reaches a success rate of 49.2% on QuayBench in our experiments. This is well above the figure
        that the authors of the benchmark report for the same agent and model [1]. We suspect that their
        implementation cuts long tool replies short, but we could not confirm this.
      - caption: "Table 1: Success rate and repeated calls on QuayBench."
        rows:
          - [Method, Success rate (%), Repeated calls (%)]
          - [PlainLoop, "49.2", "9.6"]
          - [Error rewriter alone, "53.7", "4.8"]
          - [TidyLoop, "55.4", "0.9"]
      - >-
        TidyLoop reaches a success rate of 55.4% on QuayBench, against 49.2% for PlainLoop. TidyLoop reduces
        repeated calls on QuayBench from 9.6% to 0.9%. Table 1 shows that the error rewriter accounts for most of
        the gain in success. Agents with a trained memory remain ahead, but by a smaller margin than their papers
        imply.
  - heading: Limitations
    body:
      - >-
        The rewriting rules depend on typed schemas, and do not apply to tools that report errors as free text.
        TidyLoop cannot prevent a call that is valid but harmful, because such a call raises no error. The valid
        examples in rewritten errors could leak private data if they were drawn from real records. We release both
        implementations and all transcripts.
  - heading: Conclusion
    body:
      - >-
        Clear error messages are a cheap way to improve an agent, and a weak baseline is an easy way to overstate a
        result. Future work should test whether readable errors still help an agent that already has a verifier.
references:
  - >-
    Ilse Varnhout, Kwabena Teslow, and Noor Haddrick. QuayBench: A Benchmark for Long-Horizon Tool Use. Workshop on
    Imagined Agents, 2026.
  - >-
    Renata Oyelark, Davit Murnane, and Suki Brandvold. Waymark: Episodic Memory for Tool-Using Agents. Workshop on
    Imagined Agents, 2026.
  - >-
    Yusra Pellingham, Renata Oyelark, and Joaquin Thessaly. Gatewren: Verifying Each Step Before an Agent Acts.
    Workshop on Imagined Agents, 2026.
  - >-
    Odile Fenmarsh and Tariq Lindqvarn. The Tamarin Family of Open Language Models. Journal of Invented Results,
    2025.
