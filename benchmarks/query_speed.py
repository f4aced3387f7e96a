"""The whole `query` process on SciFact's 5,183 abstracts, beside a process that only imports click and sqlite3.

Run: RESEARCHWIKI_CORPUS=... python -m benchmarks.query_speed [--keep DIR]
"""

from statistics import median

from benchmarks.processes import measure, researchwiki
from benchmarks.public_data import ingested, scifact_queries, scratch_folder

QUERIES = 30

if __name__ == "__main__":
    with scratch_folder() as top:
        workspace = ingested(top, "scifact")
        assert workspace.query("cells").ranking == "hybrid"
        costs = {"baseline": [], "lexical": [], "hybrid": []}
        for text, _ in scifact_queries()[::27][:QUERIES]:
            costs["baseline"].append(measure("-c", "import click, sqlite3"))
            costs["lexical"].append(researchwiki(workspace.root, "query", "--lexical", text))
            costs["hybrid"].append(researchwiki(workspace.root, "query", text))
        assert not any(cost.exit_code for runs in costs.values() for cost in runs)
        walls = {name: median(cost.wall for cost in runs) for name, runs in costs.items()}
        for name, wall in walls.items():
            print(f"{name}: {wall:.3f} s, {wall / walls['baseline']:.1f} times the baseline")
