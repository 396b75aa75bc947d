"""Times whole commands in several builds of Lexiscope, in turns, and compares each build with the first.

python tests/bench/builds.py build/release/bin/lexiscope-cli OTHER/bin/lexiscope-cli
"""

import argparse
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from peers import ratio_text

NETWORK = "--corpus builtin:prose --validations 1 --snapshots 1 --holdout 0"
JOBS = {
    "skipgram": "train skipgram --corpus builtin:dictionary --epochs 5",
    "cbow": "train cbow --corpus builtin:dictionary --epochs 5",
    "ngram": "train ngram --corpus builtin:dictionary --order 5",
    "lstm": f"train lstm --preset classic --steps 400 {NETWORK}",
    "gpt": f"train gpt --preset characters --steps 400 {NETWORK}",
    "generate": "generate gpt2 The --decoder greedy --tokens 256",
    "generate-int8": "generate gpt2 The --decoder greedy --tokens 512 --precision int8",
}


def seconds(build: str, workspace: Path, job: str) -> float:
    command = [*shlex.split(build), "--workspace", str(workspace), *shlex.split(job)]
    start = time.perf_counter()
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def race(builds: list[str], job: str, turns: int) -> list[list[float]]:
    """Each build's times. The builds share a workspace, and take turns at going first."""
    times: list[list[float]] = [[] for _ in builds]
    with tempfile.TemporaryDirectory() as folder:
        workspace = Path(folder)
        if job.startswith("generate"):
            seconds(builds[0], workspace, "import hf:openai-community/gpt2")
        seconds(builds[0], workspace, job)  # This stores the corpus, or checks the weights.
        for turn in range(turns):
            for step in range(len(builds)):
                which = (turn + step) % len(builds)
                times[which].append(seconds(builds[which], workspace, job))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+", help="The command that starts each build's lexiscope-cli.")
    parser.add_argument("--jobs", nargs="+", choices=list(JOBS), default=list(JOBS))
    parser.add_argument("--turns", type=int, default=5)
    arguments = parser.parse_args()
    for name in arguments.jobs:
        first, *others = race(arguments.builds, JOBS[name], arguments.turns)
        speeds = [f"{statistics.median(times):.2f} s, speed {ratio_text(first, times)}" for times in others]
        print(name, f"{statistics.median(first):.2f} s", *speeds, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
