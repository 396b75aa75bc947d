"""Scores language models on BLiMP's minimal pairs (Warstadt et al. 2020).

A model is right if it gives the grammatical sentence of a pair the higher probability, or, for a masked
language model, the higher pseudo-log-likelihood.
"""

import argparse
import json
import statistics
import tempfile
import zipfile
from collections import defaultdict
from pathlib import Path

from peers import lexiscope


def write_lists(archive: Path, pairs_each: int, path: Path) -> list[tuple[str, int]]:
    """Writes each pair as an n-best list. Returns its phenomenon and the grammatical sentence's place, from 1."""
    expected: list[tuple[str, int]] = []
    with zipfile.ZipFile(archive) as files, path.open("w") as lists:
        for name in sorted(each for each in files.namelist() if each.startswith("data/") and each.endswith(".jsonl")):
            for line in files.read(name).splitlines()[:pairs_each]:
                pair = json.loads(line)
                # The first candidate wins a tie, so the order alternates and half the ties count as right.
                place = 1 + len(expected) % 2
                for kind in ("good", "bad") if place == 1 else ("bad", "good"):
                    lists.write(f"pair-{len(expected):06}\t0\t{pair['sentence_' + kind]}\n")
                expected.append((pair["linguistics_term"], place))
    return expected


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="BLiMP.zip")
    parser.add_argument("workspace", type=Path)
    parser.add_argument("runs", nargs="+")
    parser.add_argument("--pairs", type=int, default=1000, help="how many pairs of each of the 67 paradigms")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        lists = Path(folder) / "pairs.tsv"
        expected = write_lists(given.archive, given.pairs, lists)
        for run in given.runs:
            results = lexiscope(given.workspace, "rescore", run, "--nbest", lists)["results"]
            right: dict[str, list[bool]] = defaultdict(list)
            for (phenomenon, place), result in zip(expected, results, strict=True):
                for group in ("all", phenomenon):
                    right[group].append(result["was"] == place)
            print(run, *(f"{group} {statistics.mean(answers):.1%}" for group, answers in right.items()), sep="\n  ")


if __name__ == "__main__":
    main()
