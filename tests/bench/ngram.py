"""Estimates a Kneser-Ney model with Lexiscope and with KenLM, and has KenLM score Lexiscope's ARPA file.

KenLM reserves <unk>, so a literal one is renamed for both programs. It fails if any two perplexities differ.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

CLI = Path(__file__).resolve().parents[2] / "build/release/bin/lexiscope-cli"
REPEATS = 5


def run(*command: object, source: Path | None = None) -> str:
    text = source.read_text() if source else ""
    return subprocess.run(list(map(str, command)), input=text, check=True, capture_output=True, text=True).stdout


def timed(folder: Path, *command: object) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    run("time", "--format", "%e %M", "--output", folder / "usage", *command)
    seconds, kibibytes = map(float, (folder / "usage").read_text().split())
    return seconds, kibibytes * 1024 / 1e6


def kenlm_perplexity(kenlm: Path, arpa: Path, test: Path) -> float:
    report = run(kenlm / "query", "-v", "summary", arpa, source=test)
    return float(re.findall(r"Perplexity including OOVs:\s+(\S+)", report)[0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path, help="one sentence a line, tokens between spaces")
    parser.add_argument("test", type=Path)
    parser.add_argument("kenlm", type=Path, help="the folder that holds lmplz and query")
    parser.add_argument("--order", type=int, default=5)
    given = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        train, test, ours, theirs = (folder / file for file in ("train", "test", "ours.arpa", "theirs.arpa"))
        for copy, original in ((train, given.train), (test, given.test)):
            copy.write_text(original.read_text().replace("<unk>", "_unk_"))
        settings = ("--tokenizer", "whitespace", "--order", given.order, "--min-count", 1, "--holdout", 0)
        usage: dict[str, list[tuple[float, float]]] = {"train": [], "export": [], "lmplz": []}
        for repeat in range(REPEATS):
            cli = (CLI, "--workspace", folder / f"workspace{repeat}")
            usage["train"].append(timed(folder, *cli, "train", "ngram", "--corpus", train, *settings))
            usage["export"].append(timed(folder, *cli, "export", "ngram", "--format", "arpa", "--out", ours))
            estimate = ("-o", given.order, "-S", "200M", "-T", folder, "--text", train, "--arpa", theirs)
            usage["lmplz"].append(timed(folder, given.kenlm / "lmplz", *estimate))
        for job, results in usage.items():
            seconds, megabytes = (statistics.median(column) for column in zip(*results, strict=True))
            print(f"{job}: {seconds:.2f} s, {megabytes:.0f} MB")

        perplexities = {
            "ours, scored by us": json.loads(run(*cli, "eval", "ngram", "--corpus", test, "--json"))["perplexity"],
            "ours, scored by KenLM": kenlm_perplexity(given.kenlm, ours, test),
            "KenLM's own": kenlm_perplexity(given.kenlm, theirs, test),
        }
    for label, value in perplexities.items():
        print(f"{label}: {value:.4f}")
    return int(max(perplexities.values()) - min(perplexities.values()) > 1e-3)


if __name__ == "__main__":
    sys.exit(main())
