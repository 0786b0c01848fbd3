"""Scores search on a labelled set, and shows what each voice adds.

The folder holds facts.jsonl (workspace, id, domain, topic, content and perhaps observed_at, in the
order of writing) and queries.jsonl (workspace, query, relevant). The ids never reach Naqsha.
"""

import argparse
import json
import math
from collections import defaultdict
from pathlib import Path
from statistics import mean

from gateway import Gateway, Json, Workspace

TOP = 10
FIELDS = ("domain", "topic", "content", "observed_at")
VOICES = ("lexical", "semantic", "temporal", "graph")
# Each re-ranks the hybrid search's best 100 by some of their shares.
ABLATIONS = {
    "lexical + semantic": ("lexical", "semantic"),
    **{f"hybrid - {gone}": tuple(it for it in VOICES if it != gone) for gone in VOICES},
    "hybrid": VOICES,
}


def by_workspace(file: Path) -> dict[str, list[Json]]:
    groups = defaultdict(list)
    for line in filter(str.strip, file.read_text(encoding="utf-8-sig").split("\n")):
        row = json.loads(line)
        groups[row["workspace"]].append(row)
    return groups


def load(gateway: Gateway, name: str, facts: list[Json]) -> tuple[Workspace, dict[str, str]]:
    """The workspace with its facts indexed, and the set's own id for each of Naqsha's."""
    workspace = Workspace(gateway, f"bench {name}")
    ids = workspace.write([{key: fact[key] for key in FIELDS if key in fact} for fact in facts])
    workspace.wait_for_index()
    return workspace, dict(reversed(list(zip(ids, (fact["id"] for fact in facts), strict=True))))


def score(found: list[str], relevant: list[str]) -> tuple[float, float]:
    """Recall and nDCG of the first ten."""
    gains = [1 / math.log2(rank + 2) for rank in range(TOP)]
    earned = [gain for gain, id in zip(gains, found, strict=False) if id in relevant]
    return len(earned) / len(relevant), sum(earned) / sum(gains[: len(relevant)])


def rankings(workspace: Workspace, query: str) -> dict[str, list[Json]]:
    found = {mode: workspace.recall(query, mode) for mode in ("keyword", "semantic")}
    hits = workspace.recall(query, limit=100)
    for name, voices in ABLATIONS.items():
        shares = {hit["id"]: sum(hit["voices"][voice] for voice in voices) for hit in hits}
        found[name] = sorted(hits, key=lambda hit: -shares[hit["id"]])
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, gateway = parser.parse_args().folder, Gateway()
    queries, scores = by_workspace(folder / "queries.jsonl"), defaultdict(list)
    for name, facts in by_workspace(folder / "facts.jsonl").items():
        workspace, labels = load(gateway, name, facts)
        for query in queries[name]:
            for ranking, hits in rankings(workspace, query["query"]).items():
                scores[ranking].append(score([labels[it["id"]] for it in hits], query["relevant"]))
    print(f"{len(scores['hybrid'])} queries{'recall@10':>20}{'nDCG@10':>9}")
    for ranking, pairs in scores.items():
        print(f"{ranking:22}{mean(p[0] for p in pairs):9.3f}{mean(p[1] for p in pairs):9.3f}")


if __name__ == "__main__":
    main()
