"""An earlier commit as a peer: a copy of its source, and a process that runs it."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import ohio_lab as ol
from ohio_lab.core.rules import GameRules

ROOT = Path(__file__).parents[1]
RELEASE = "2be6c2c"
COMMAND = Path(sys.executable).with_name("ohio-lab")

# Answers each line, an expression, with its value and the processor seconds that it took.
SERVER = """
import json, sys, time, ohio_lab as ol
for line in sys.stdin:
    start = time.process_time()
    value = eval(line)
    print(json.dumps([value, time.process_time() - start]), flush=True)
"""


@contextmanager
def copy_of(commit: str) -> Iterator[Path]:
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
        yield Path(folder)


def engine_of(source: Path, bot: str, rules: GameRules) -> str:
    """Name a bot that plays by these rules with the code and the weights in `source`."""
    path, usual = Path(tempfile.mkdtemp(dir=source), "rules.toml"), ol.rules(rules.kind)
    changes = [(k, v) for k, v in rules.as_options().items() if v != usual.as_options()[k]]
    path.write_text("".join(f"{name} = {json.dumps(value)}\n" for name, value in changes))
    options = "--bot", bot, "--rules", path if changes else rules.kind
    words = "env", f"PYTHONPATH={source}", COMMAND, "engine", *options
    return "exec(timeout=300):" + shlex.join(map(str, words))


@contextmanager
def running(source: Path) -> Iterator[Any]:
    """Give a function that evaluates an expression with the package in `source` as `ol`."""
    options = {"cwd": source, "env": os.environ | {"PYTHONPATH": str(source)}, "text": True}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", SERVER], **options, **pipes) as process:

        def evaluate(expression: str) -> tuple[Any, float]:
            print(expression, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield evaluate
