"""Compares the built-in encoder with onnxruntime, on one thread and text by text in one run.

It takes the program that `cargo build -p naqsha-embed --example embed_lines` builds, and a set in
the format of retrieval.py. It times the set's queries and facts, and scores a search by vectors
alone. Times are CPU time and include tokenising. It needs Linux, and torch, transformers, onnx and
onnxruntime.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median
from typing import Any

import numpy

from gateway import Json
from retrieval import TOP, by_workspace, score

MODEL = "intfloat/e5-small-v2"
MOST_TOKENS = 512
INPUTS = ["input_ids", "attention_mask", "token_type_ids"]
# An engine embeds this many texts before the next has its turn. With a turn for each text, every
# engine would find its weights gone from the processor's cache.
DEFAULT_TURN = 10


class Naqsha:
    def __init__(self, program: Path, model: str) -> None:
        self.process = subprocess.Popen(
            [program, model],
            env={"RAYON_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def embed(self, purpose: str, text: str) -> Any:
        assert self.process.stdin and self.process.stdout
        print(json.dumps([purpose, text]), file=self.process.stdin, flush=True)
        return numpy.array(json.loads(self.process.stdout.readline()), dtype=numpy.float32)

    def cpu_seconds(self) -> float:
        # This is the id that Linux gives to the CPU clock of another process.
        return time.clock_gettime(~self.process.pid << 3 | 2)


class OnnxRuntime:
    def __init__(self, graph: Path, tokenizer: Any) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self.tokenizer = tokenizer

    def embed(self, purpose: str, text: str) -> Any:
        ids = numpy.array([self.tokenizer.encode(f"{purpose}: {text}").ids])
        inputs = zip(INPUTS, (ids, numpy.ones_like(ids), numpy.zeros_like(ids)), strict=True)
        vector = self.session.run(None, dict(inputs))[0][0].mean(axis=0)
        return vector / numpy.linalg.norm(vector)

    def cpu_seconds(self) -> float:
        return time.thread_time()


def export(model: str, folder: Path) -> tuple[Path, Path]:
    """Writes the model as ONNX in 32-bit floats, and again with onnxruntime's 8-bit weights."""
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModel

    bert = AutoModel.from_pretrained(model, attn_implementation="eager")

    class LastStates(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.bert = bert

        def forward(self, *inputs: Any) -> Any:
            return self.bert(**dict(zip(INPUTS, inputs, strict=True))).last_hidden_state

    floats, integers = folder / "floats.onnx", folder / "integers.onnx"
    ids = torch.ones((1, 8), dtype=torch.int64)
    torch.onnx.export(
        LastStates().eval(),
        (ids, ids.clone(), ids.clone()),
        floats,
        input_names=INPUTS,
        dynamic_axes={name: {1: "tokens"} for name in INPUTS},
        opset_version=17,
        dynamo=False,
    )
    quantize_dynamic(floats, integers, op_types_to_quantize=["MatMul"], per_channel=True)
    return floats, integers


def text_of(fact: Json) -> str:
    """The text that the memory service embeds for a fact."""
    topic, content = str(fact["topic"]), str(fact["content"])
    return content if topic.lower() in content.lower() else f"{topic}: {content}"


def compare(engines: dict[str, Naqsha | OnnxRuntime], folder: Path, turn: int, words: Any) -> None:
    queries = by_workspace(folder / "queries.jsonl")
    times, scores = defaultdict(list), defaultdict(list)
    lengths: dict[str, list[int]] = defaultdict(list)
    cosines: dict[str, list[float]] = defaultdict(list)
    for workspace, facts in by_workspace(folder / "facts.jsonl").items():
        texts = {
            "query": [query["query"] for query in queries[workspace]],
            "passage": [text_of(fact) for fact in facts],
        }
        vectors = defaultdict(list)
        for purpose, some in texts.items():
            lengths[purpose] += [len(words.encode(f"{purpose}: {text}")) for text in some]
            for first in range(0, len(some), turn):
                for name, engine in engines.items():
                    for text in some[first : first + turn]:
                        start = engine.cpu_seconds()
                        vectors[name, purpose].append(engine.embed(purpose, text))
                        times[name, purpose].append(1000 * (engine.cpu_seconds() - start))
        for name in engines:
            passages = numpy.array(vectors[name, "passage"])
            for query, vector in zip(queries[workspace], vectors[name, "query"], strict=True):
                nearest = numpy.argsort(-(passages @ vector))[:TOP]
                scores[name].append(score([facts[n]["id"] for n in nearest], query["relevant"]))
            for purpose in texts:
                pairs = zip(vectors[name, purpose], vectors["onnxruntime", purpose], strict=True)
                cosines[name] += [float(vector @ reference) for vector, reference in pairs]

    for purpose, tokens in lengths.items():
        print(f"{purpose}: {len(tokens)} texts, with a median of {median(tokens):.0f} tokens")
        for name in engines:
            took = median(times[name, purpose])
            speed = median(times["onnxruntime", purpose]) / took
            print(f"  {name:20} median {took:6.2f} ms, {speed:.2f} times as fast as onnxruntime")
    print(f"{'':22}{'recall@10':>10}{'nDCG@10':>9}{'least cosine with onnxruntime':>31}")
    for name in engines:
        recall, gain = (mean(values) for values in zip(*scores[name], strict=True))
        print(f"  {name:20}{recall:10.4f}{gain:9.4f}{min(cosines[name]):31.5f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--turn", type=int, default=DEFAULT_TURN, help="texts in an engine's turn")
    arguments = parser.parse_args()
    # Both sides run on the same core.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    from huggingface_hub import snapshot_download
    from tokenizers import Tokenizer

    model = snapshot_download(MODEL, allow_patterns=["*.json", "model.safetensors"])
    tokenizer = Tokenizer.from_file(f"{model}/tokenizer.json")
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    with tempfile.TemporaryDirectory() as scratch:
        floats, integers = export(model, Path(scratch))
        naqsha = Naqsha(arguments.program, model)
        engines: dict[str, Naqsha | OnnxRuntime] = {
            "naqsha": naqsha,
            "onnxruntime": OnnxRuntime(floats, tokenizer),
            "onnxruntime, 8 bits": OnnxRuntime(integers, tokenizer),
        }
        with naqsha.process:
            compare(engines, arguments.folder, arguments.turn, tokenizer)


if __name__ == "__main__":
    main()
