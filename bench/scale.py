"""Times hybrid search in a workspace of 10,000 facts and in one of 100,000, in one run.

It serves synthetic vectors that cost almost nothing, so start Naqsha on a data folder of its own with
NAQSHA_EMBEDDING_URL=http://127.0.0.1:8471/v1 NAQSHA_EMBEDDING_MODEL=synthetic. It needs numpy.
"""

import itertools
import json
import random
import threading
import time
import zlib
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import numpy

from gateway import Gateway, Json, Workspace, percentile

SIZES = (10_000, 100_000)
QUERIES = 300
WIDTH = 384
SETTLING_SECONDS = 600
# Word frequencies follow Zipf's law, less the stop words at its head.
WORDS = ["".join(letters) for letters in itertools.product("bdfgkmprtvz", "aiou", repeat=3)][
    :30_000
]
WEIGHTS = list(itertools.accumulate(1 / (rank + 20) for rank in range(len(WORDS))))


@cache
def word_vector(word: str) -> Any:
    return numpy.random.default_rng(zlib.crc32(word.encode())).standard_normal(WIDTH, "f")


class Embeddings(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        vectors = [10 * numpy.sum([word_vector(it) for it in text.split()], 0) for text in texts]
        data = [{"index": n, "embedding": it.astype(int).tolist()} for n, it in enumerate(vectors)]
        body = json.dumps({"data": data}).encode()
        self.send_response_only(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def facts(count: int, dice: random.Random) -> list[Json]:
    def fact(n: int) -> Json:
        words = dice.choices(WORDS, cum_weights=WEIGHTS, k=dice.randint(8, 30))
        return {"domain": f"area{n % 20}", "topic": words[0], "content": " ".join(words)}

    return [fact(n) for n in range(count)]


def main() -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 8471), Embeddings)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    gateway, dice, runs, is_new = Gateway(), random.Random(1), [], False
    for size in SIZES:
        workspace, written = Workspace(gateway, f"scale {size}"), facts(size, dice)
        if workspace.call("memory.status")["facts"] < size:
            workspace.write(written)
            is_new = True
        while workspace.call("memory.status")["state"] != "ready":
            time.sleep(1)
        workspace.wait_for_index()
        runs.append((workspace, dice.sample(written, QUERIES)))
    # Qdrant builds its graph in the background, and until then it reads every vector.
    time.sleep(SETTLING_SECONDS if is_new else 0)
    gateway.connection.close()

    times: list[list[float]] = [[] for _ in SIZES]
    found = [0 for _ in SIZES]
    for n in range(QUERIES):
        for which, (workspace, wanted) in enumerate(runs):
            query = " ".join(dice.sample(wanted[n]["content"].split(), 5))
            start = time.perf_counter()
            hits = workspace.recall(query)
            times[which].append(1000 * (time.perf_counter() - start))
            found[which] += any(hit["content"] == wanted[n]["content"] for hit in hits)
    for size, spent, hits_found in zip(SIZES, times, found, strict=True):
        middle, tail = percentile(spent, 0.5), percentile(spent, 0.95)
        print(
            f"{size:7} facts  median {middle:.1f} ms  p95 {tail:.1f} ms  found {hits_found}/{QUERIES}"
        )
    print(f"ratio of p95 {percentile(times[1], 0.95) / percentile(times[0], 0.95):.2f}")


if __name__ == "__main__":
    main()
