"""Made-up text and code, and repositories of it. It compresses about as well as real code."""

import random
import subprocess
from pathlib import Path

FILE_BYTES = 6000
FACT_BYTES = 200
FILES_IN_A_FOLDER = 50
FIRST_LINE = "# state: untouched"
WORDS = """account batch buffer cache client config count cursor entry error event field filter
frame handle header index item key label limit line message name node offset order owner page path
queue record reply request result route row scope size source state status target text token total
user value version window""".split()


def path_of(file: int) -> str:
    return f"src/part{file // FILES_IN_A_FOLDER}/module{file}.py"


def source(seed: str, size: int = FILE_BYTES) -> str:
    dice, text = random.Random(seed), f"{FIRST_LINE}\n"
    while len(text) < size:
        a, b, c, d, e = dice.sample(WORDS, 5)
        text += (
            f"\n\ndef {a}_{b}({c}, {d}):\n"
            f"    if {c}.{e} > {dice.randrange(1000)}:\n"
            f"        return {d}.{dice.choice(WORDS)}_{dice.choice(WORDS)}({c})\n"
            f"    return {e}_{dice.choice(WORDS)}({d}, {dice.choice(WORDS)!r})\n"
        )
    return text


def git(repo: Path, *arguments: str, stdin: bytes = b"") -> str:
    command = ["git", "-C", str(repo), *arguments]
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout.decode()


def make_repository(repo: Path, files: int, attributes: str = "") -> str:
    """A bare one with one commit, packed as a server would hold it. Gives its URL."""
    repo.mkdir(parents=True)
    git(repo, "init", "--quiet", "--bare", "--initial-branch=main")
    parts = ["commit refs/heads/main\ncommitter Bench <bench@localhost> 0 +0000\ndata 4\nAll\n"]
    texts = {path: source(path) for path in map(path_of, range(files))}
    if attributes:
        texts[".gitattributes"] = attributes
    for path, text in texts.items():
        parts.append(f"M 100644 inline {path}\ndata {len(text)}\n{text}\n")
    git(repo, "fast-import", "--quiet", stdin="".join(parts).encode())
    return str(repo)


def prose(seed: object, size: int) -> str:
    dice = random.Random(str(seed))
    return " ".join(dice.choice(WORDS) + str(dice.randrange(100)) for _ in range(size // 6))[:size]


def facts(numbers: range) -> list[dict[str, str]]:
    return [
        {"domain": f"area{n % 20}", "topic": prose(-n, 20), "content": prose(n, FACT_BYTES)}
        for n in numbers
    ]
