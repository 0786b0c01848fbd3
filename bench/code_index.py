"""Times the code index on 500,000 lines of real code: code_index.py NAQSHA FOLDER...

It takes an equal share of lines from each folder, and starts a stack and a runner of its own with a
scripted model. A call's time runs from its `tool_call` event to its `tool_result` event.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from gateway import Gateway, Json, Workspace, percentile

LINES = 500_000
QUERIES = 60
SUFFIXES = {".rs", ".py", ".ts", ".js", ".go", ".java"}
DEFINITION = re.compile(rb"\b(?:fn|def|function|func|class|struct) (\w{4,})")


class Model(BaseHTTPRequestHandler):
    """Makes the calls that its prompt lists, one in each reply."""

    def do_POST(self) -> None:
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        calls, made = json.loads(messages[1]["content"]), len(messages) // 2 - 1
        delta: Json = {"content": "Done."}
        if made < len(calls):
            function = {"name": calls[made][0], "arguments": json.dumps(calls[made][1])}
            delta = {"tool_calls": [{"index": 0, "id": str(made), "function": function}]}
        chunk = json.dumps({"choices": [{"index": 0, "delta": delta, "finish_reason": "stop"}]})
        self.send_response_only(200)
        self.end_headers()
        self.wfile.write(f"data: {chunk}\n\ndata: [DONE]\n\n".encode())


def make_repository(repo: Path, folders: list[Path], dice: random.Random) -> list[str]:
    """Gives the names that it defines."""
    names: set[str] = set()
    lines: Counter[str] = Counter()
    for n, folder in enumerate(folders):
        files = sorted(it for it in folder.rglob("*") if it.suffix in SUFFIXES and it.is_file())
        dice.shuffle(files)
        for file in files:
            text = file.read_bytes()
            is_generated = len(text) > 2**20 or max(map(len, text.split(b"\n"))) > 4096
            if not is_generated and lines.total() < LINES * (n + 1) / len(folders):
                copy = repo / str(n) / str(file.relative_to(folder)).replace("node_modules", "x")
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(text)
                lines[file.suffix] += text.count(b"\n")
                names.update(name.decode() for name in DEFINITION.findall(text))
    git = ["git", "-C", str(repo), "-c", "user.name=Bench", "-c", "user.email=bench@localhost"]
    for command in (["init", "-q"], ["add", "-f", "."], ["commit", "-qm", "All"]):
        subprocess.run(git + command, check=True)
    print(f"{lines.total()} lines: {dict(lines)}")
    return sorted(names)


def seconds(workspace: Workspace, space: Json, calls: list[tuple[str, Json]]) -> list[float]:
    space_id = workspace.call("space.create", **space)["id"]
    run = workspace.call("space.send", space_id=space_id, text=json.dumps(calls))["run_id"]
    while not (ended := workspace.call("run.get", run_id=run))["outcome"]:
        time.sleep(0.5)
    events = workspace.call("space.events", space_id=space_id)["items"]
    if ended["outcome"] != "done" or any(event.get("is_error") for event in events):
        sys.exit(f"the run failed: {ended}")
    tools = [it for it in events if it["type"].startswith("tool_")]
    at = [datetime.strptime(it["at"], "%Y-%m-%dT%H:%M:%S.%f%z").timestamp() for it in tools]
    return [end - start for start, end in zip(at[::2], at[1::2], strict=True)]


def measure(repo: Path, names: list[str], runner: int) -> None:
    workspace = Workspace(Gateway(), "code index")
    space = {
        "agent_id": workspace.call("agent.create", name="Reader")["id"],
        "repo_ids": [workspace.call("repo.add", name="code", url=str(repo))["id"]],
    }
    search: tuple[str, Json] = ("search_code", {"query": names[0]})
    edit: tuple[str, Json] = ("write_file", {"path": "new.py", "content": "def new(): pass\n"})
    first, _, after_edit = seconds(workspace, space, [search, edit, search])
    print(f"first index {first:.1f} s; after a commit {after_edit * 1000:.0f} ms")
    greps = percentile(seconds(workspace, space, [("grep", {"pattern": names[0]})] * 5), 0.5)
    for tool, field in (("search_code", "query"), ("code_references", "name")):
        times = seconds(workspace, space, [search] + [(tool, {field: it}) for it in names])[1:]
        median, p95 = percentile(times, 0.5), percentile(times, 0.95)
        print(f"{tool}: {median * 1000:.0f} ms, p95 {p95 * 1000:.0f} ms", end="")
        print(f", {median / greps:.3f} of grep's time")
    status = Path(f"/proc/{runner}/status").read_text()
    print(f"the runner's peak: {int(status.split('VmHWM:')[1].split()[0]) // 1024} MB")


def main() -> None:
    naqsha, dice = sys.argv[1], random.Random(1)
    model = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    env = {
        "PATH": os.environ["PATH"],
        "NAQSHA_EMBEDDING_MODEL": "off",
        "NAQSHA_MODEL_URL": f"http://127.0.0.1:{model.server_port}/v1",
        "NAQSHA_MODEL_CONTEXT_TOKENS": "10000000",
    }
    with tempfile.TemporaryDirectory() as folder:
        repo, data = Path(folder, "repo"), Path(folder, "data")
        names = make_repository(repo, [Path(it) for it in sys.argv[2:]], dice)
        up = [naqsha, "up", "--json", "--without=runner", "--listen=127.0.0.1:0", "--data-dir"]
        with subprocess.Popen([*up, data], env=env, stdout=subprocess.PIPE) as stack:
            assert stack.stdout and stack.stdout.readline()
            joined = dict(line.split("=", 1) for line in (data / "env").read_text().splitlines())
            os.environ.update(joined)
            with subprocess.Popen([naqsha, "serve", "runner"], env=env | joined) as runner:
                try:
                    measure(repo, dice.sample(names, QUERIES), runner.pid)
                finally:
                    runner.terminate()
                    stack.terminate()


if __name__ == "__main__":
    main()
