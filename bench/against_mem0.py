"""Times hybrid search in Naqsha and in mem0, query by query in one run, with the same embedder.

It uses the first workspace of a set in the format of retrieval.py. It needs mem0ai,
sentence-transformers and fastembed, and spacy with en_core_web_sm.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

from gateway import Gateway, Json, percentile
from retrieval import TOP, by_workspace, load

WIDTH = 384


def mem0_with(facts: list[Json], model: str, folder: str) -> Any:
    os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=folder)
    from mem0 import Memory

    store = {"path": f"{folder}/qdrant", "embedding_model_dims": WIDTH}
    # With `infer=False` no language model is called, but one has to be named.
    unused = {"api_key": "unused", "openai_base_url": "http://127.0.0.1:9/v1"}
    memory = Memory.from_config(
        {
            "embedder": {"provider": "huggingface", "config": {"model": model}},
            "vector_store": {"provider": "qdrant", "config": store},
            "llm": {"provider": "openai", "config": unused},
        }
    )
    for fact in facts:
        memory.add(fact["content"], user_id="bench", infer=False)
    return memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    name, facts = next(iter(by_workspace(folder / "facts.jsonl").items()))
    workspace, _ = load(Gateway(), name, facts)
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as scratch:
        memory = mem0_with(facts, workspace.call("memory.status")["model"], scratch)
        workspace.gateway.connection.close()
        for query in by_workspace(folder / "queries.jsonl")[name]:
            start = time.perf_counter()
            workspace.recall(query["query"])
            middle = time.perf_counter()
            memory.search(query["query"], top_k=TOP, filters={"user_id": "bench"})
            ours.append(1000 * (middle - start))
            theirs.append(1000 * (time.perf_counter() - middle))
    print(f"{len(facts)} facts, {len(ours)} queries")
    for who, times in (("naqsha", ours), ("mem0", theirs)):
        print(f"{who:8} median {median(times):6.1f} ms   p95 {percentile(times, 0.95):6.1f} ms")
    print(f"ratio of medians {median(ours) / median(theirs):.2f}")


if __name__ == "__main__":
    main()
