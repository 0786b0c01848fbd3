"""Scores the facts that a run starts with, on a set of coding tasks such as those in bench/data.

Precision is the share of the given facts that bear on their task, and recall is the share of the
bearing facts that are given. For comparison, it also scores the first five hits of a search.
"""

import argparse
import json
from pathlib import Path

from gateway import Gateway, Workspace

WAYS: dict[str, dict[str, object]] = {"unasked": {"unasked": True}, "search": {"limit": 5}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    outcomes: dict[str, list[tuple[set[str], set[str]]]] = {way: [] for way in WAYS}
    for team in json.loads(parser.parse_args().file.read_text(encoding="utf-8"))["workspaces"]:
        workspace = Workspace(Gateway(), f"bench {team['name']}")
        names = [fact.pop("id") for fact in team["facts"]]
        name_of = dict(zip(workspace.write(team["facts"]), names, strict=True))
        if workspace.call("memory.status")["state"] != "off":
            workspace.wait_for_index()
        for task in team["tasks"]:
            request = f"{task['request']}\n{' '.join(task['paths'])}"
            for way, options in WAYS.items():
                hits = workspace.call("memory.recall", query=request, **options)["items"]
                outcomes[way].append(({name_of[hit["id"]] for hit in hits}, set(task["bearing"])))

    for way, pairs in outcomes.items():
        right = sum(len(given & bearing) for given, bearing in pairs)
        precision = right / sum(len(given) for given, _ in pairs)
        recall = right / sum(len(bearing) for _, bearing in pairs)
        quiet = [not given for given, bearing in pairs if not bearing]
        print(
            f"{way:8} precision {precision:.2f}  recall {recall:.2f}  "
            f"nothing given for {sum(quiet)} of the {len(quiet)} tasks on which nothing bears"
        )


if __name__ == "__main__":
    main()
