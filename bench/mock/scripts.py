"""What the mock model says: the tool calls of each script, and the text that ends them all."""

from collections.abc import Callable
from functools import partial

from gateway import Json
from harness.sources import FIRST_LINE, path_of, source

Call = tuple[str, Json]

TOKENS = [f"token{n:02} " for n in range(20)]
EXPECTED_TEXT = "".join(TOKENS)
# What it says before each tool call.
REMARK = [f"{word} " for word in source("remark", 300).split()]
CODING_FILES = 200
# The edits of `ten_edits` fall among this many files.
EDITED_FILES = 5000
EDITED_LINE = "# state: edited"


def write(name: str) -> list[Call]:
    return [("write_file", {"path": f"{name}.txt", "content": f"Written by {name}\n"})]


def edited_paths(name: str, count: int) -> list[str]:
    """Files in different folders. No two steps of a chain get the same one."""
    position = int(name.split("_")[1]) if "_" in name else 0
    return [path_of((position * count + n) * 503 % EDITED_FILES) for n in range(count)]


def edits(name: str, count: int) -> list[Call]:
    change = {"old": FIRST_LINE, "new": EDITED_LINE}
    return [("edit_file", {"path": path, **change}) for path in edited_paths(name, count)]


def ten_edits_and_command(name: str) -> list[Call]:
    return [*edits(name, 10), ("bash", {"command": "true"})]


def coding(name: str) -> list[Call]:
    """Looks round a repository of CODING_FILES files, reads eight, changes four and runs commands.

    Steps that run side by side make the same edits, so that their work merges.
    """
    paths = [path_of(file) for file in range(0, CODING_FILES, CODING_FILES // 8)]
    calls: list[Call] = [("list_files", {"path": "src/part0"})]
    calls += [("grep", {"pattern": f"def {it}_cache"}) for it in ("user", "page")]
    calls += [("read_file", {"path": path}) for path in paths]
    for path in paths[:3]:
        calls.append(("edit_file", {"path": path, "old": FIRST_LINE, "new": source("edit", 600)}))
        calls.append(("bash", {"command": f"head -c 2000 {path}"}))
    calls.append(("write_file", {"path": f"src/{name}.py", "content": source(name, 3000)}))
    calls += [("bash", {"command": it}) for it in (f"cat src/{name}.py", "git status --short")]
    return calls


def suite(_name: str) -> list[Call]:
    """Runs the repository's variable SUITE twice, so that the second run finds its caches warm."""
    return [("bash", {"command": 'eval "$SUITE"'})] * 2


def replay(patch: str) -> list[Call]:
    """Its name is a patch, as gzip and then base32."""
    return [("bash", {"command": f"echo {patch} | base32 -d | gzip -d | git apply --index"})]


def loud_command(_name: str) -> list[Call]:
    return [("bash", {"command": "yes 'a line of output' | head -c 1000000000"})]


def large_file(_name: str) -> list[Call]:
    make = "mkdir node_modules && yes 'a line' | head -c 40000000 > node_modules/large"
    edit = {"path": "node_modules/large", "old": "a", "new": "b"}
    return [("bash", {"command": make}), ("edit_file", edit)]


def large_diff(_name: str) -> list[Call]:
    return [("bash", {"command": "seq 5000000 > numbers.txt"})]


def large_call(kibibytes: str) -> list[Call]:
    return [("list_policies", {"domain": "x" * 1024 * int(kibibytes)})]


def large_calls(count: str) -> list[Call]:
    return large_call("850") * int(count)


def blocked(_name: str) -> list[Call]:
    return [("report_blocked", {"reason": "It cannot be done"})]


def todos(count: str) -> list[Call]:
    return [("todo_write", {"todos": [{"content": "Do", "status": "pending"}] * int(count)})]


def questions(count: str) -> list[Call]:
    question = {"question": "Which?", "allow_free_text": True}
    return [("ask_user", {"questions": [question] * int(count)})]


SCRIPTS: dict[str, Callable[[str], list[Call]]] = {
    "write": write,
    "one_edit": partial(edits, count=1),
    "ten_edits": partial(edits, count=10),
    "ten_edits_and_command": ten_edits_and_command,
    "coding": coding,
    "suite": suite,
    "replay": replay,
    "loud_command": loud_command,
    "large_file": large_file,
    "large_diff": large_diff,
    "large_call": large_call,
    "large_calls": large_calls,
    "blocked": blocked,
    "todos": todos,
    "questions": questions,
}


def model_calls(script: str) -> int:
    return 1 + (len(SCRIPTS[script]("any")) if script else 0)
