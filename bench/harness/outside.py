"""A project's own commands, run with no Naqsha, for comparison."""

import subprocess
import time

from harness.report import check
from harness.sources import git
from harness.stack import Stack


class Outside:
    """A clone that has been set up, with no sandbox."""

    def __init__(self, stack: Stack, url: str, setup: str) -> None:
        self.folder, home = stack.folder / "outside", stack.folder / "outside-home"
        home.mkdir()
        git(stack.folder, "clone", "--quiet", "--recurse-submodules", url, str(self.folder))
        self.env = stack.bare_env | dict(stack.args.set) | {"HOME": str(home), "LANG": "C.UTF-8"}
        exported = self.run(f"{{ {setup}\n}} >&2 && env -0").split("\0")[:-1]
        self.env = dict(pair.split("=", 1) for pair in exported)

    def attempt(self, script: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["bash", "-c", script],
            check=False,
            cwd=self.folder,
            env=self.env,
            capture_output=True,
            text=True,
        )

    def run(self, script: str) -> str:
        done = self.attempt(script)
        check(done.returncode == 0, f"outside, `{script}` failed: {done.stdout}{done.stderr}")
        return done.stdout

    def time(self, script: str) -> float:
        start = time.monotonic()
        self.run(script)
        return time.monotonic() - start
