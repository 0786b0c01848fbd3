"""Writes crates/embed/tests/reference.json, the vectors that the built-in encoder is tested on.

They are computed by transformers on PyTorch in 32-bit floats, and it needs both.
"""

import json
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

OUTPUT = Path(__file__).parent.parent / "crates/embed/tests/reference.json"
# For each model, the most tokens that it reads and what goes before a text.
MODELS = {
    "intfloat/e5-small-v2": (512, "{purpose}: "),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (128, ""),
}
PARAGRAPH = (
    "The importer reads each ledger twice. The first pass checks that every account exists, and "
    "the second posts the entries in batches of 500. If a batch fails, it is rolled back and "
    "`ledger import --resume` starts again from its first row. "
)
# Each has a purpose, a text, and how many times the text is repeated.
TEXTS = [
    ("query", "", 1),
    ("query", "Why do cats purr?", 1),
    ("query", "ڈیٹا بیس کا بیک اپ کب بنتا ہے؟", 1),
    ("passage", "The nightly backup is copied to a second region.", 1),
    ("passage", "部署前请先运行数据库迁移。Überprüfe danach die Größe. 🚀", 1),
    ("passage", PARAGRAPH, 2),
    # Both models cut this one.
    ("passage", PARAGRAPH, 12),
]


def main() -> None:
    lines = []
    for name, (most_tokens, prefix) in MODELS.items():
        tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
        for purpose, text, repeats in TEXTS:
            whole = prefix.format(purpose=purpose) + text * repeats
            tokens = tokenizer(whole, truncation=True, max_length=most_tokens, return_tensors="pt")
            with torch.no_grad():
                mean = model(**tokens).last_hidden_state[0].mean(0)
            vector = [round(value, 4) for value in (mean / mean.norm()).tolist()]
            case = {
                "model": name,
                "purpose": purpose,
                "text": text,
                "repeats": repeats,
                "vector": vector,
            }
            lines.append(json.dumps(case, ensure_ascii=False, separators=(",", ":")))
    OUTPUT.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
