"""Measures what happens near and past the limits.

`grow` times jobs on a text, on ten copies of it, and on ten copies that share no word.
`refuse` gives the readers more than they take, with the address space capped at 2 GB.
"""

import argparse
import gzip
import json
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from peers import CLI, lexiscope, peak_megabytes

JOBS = ("corpus", "train skipgram --epochs 1 --min-count 1", "train ngram --order 3")


def grow(folder: Path, corpus: Path) -> None:
    text = corpus.read_text()
    texts = [folder / name for name in ("once", "longer", "wider")]
    texts[0].write_text(text)
    texts[1].write_text(text * 10)
    with texts[2].open("w") as wider:
        for copy in range(10):
            wider.write(text.replace(" ", f"{copy} "))
    for job in JOBS:
        cells = []
        for path in texts:
            source = ("--corpus", path) if job.startswith("train") else (path,)
            with tempfile.TemporaryDirectory() as workspace:
                start = time.perf_counter()
                lexiscope(Path(workspace), *job.split(), *source, "--tokenizer", "whitespace")
                cells.append(f"{time.perf_counter() - start:.1f} s, {peak_megabytes(Path(workspace)):.0f} MB")
        print(f"| `{job}` | {' | '.join(cells)} |", flush=True)


def oversized(folder: Path) -> list[tuple[str, str, Path]]:
    """What each file is, the command that reads it, and where it lies."""

    def written(name: str, content: bytes) -> Path:
        (folder / name).write_bytes(content)
        return folder / name

    def packed(name: str, piece: bytes) -> Path:
        return written(name, gzip.compress(piece * (10**7 // len(piece))) * 1000)

    with zipfile.ZipFile(folder / "big.lexiscope", "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.writestr("manifest.json", b" " * 10**9)
    keys = json.dumps(dict.fromkeys(map(str, range(10**6)), 0)).encode()
    return [
        ("10 GB of lines in a gzip file", "corpus", packed("lines.gz", b"the rain is cold and the sun is warm\n")),
        ("One line of 10 GB", "corpus", packed("line.gz", b"a")),
        ("10 GB of candidates", "rescore ngram --nbest", packed("lists.gz", b"u1\t-1\tthe rain is cold\n")),
        ("A manifest of 1 GB", "import", folder / "big.lexiscope"),
        ("JSON nested a million deep", "lesson add", written("deep.json", b"[" * 10**6 + b"]" * 10**6)),
        ("An object with a million keys", "task", written("keys.jsonl", keys)),
        ("A million columns", "task", written("wide.csv", (b"a," * 10**6 + b"a\n") * 3)),
        ("Two billion dimensions", "import", written("wide.bin", b"1 2000000000\na \1\2\3\4")),
        ("Two billion words, with one present", "import", written("long.bin", b"2000000000 1\na \1\2\3\4")),
    ]


def refuse(folder: Path) -> bool:
    workspace = folder / "workspace"
    lexiscope(workspace, "train", "ngram", "--corpus", "builtin:weather")
    usage = ("time", "--quiet", "--format", "%M", "--output", workspace / "usage")
    statuses = []
    for title, command, path in oversized(folder):
        start = time.perf_counter()
        done = subprocess.run(
            [*usage, CLI, "--workspace", workspace, *command.split(), path],
            check=False,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9)),
        )
        cost = f"{time.perf_counter() - start:.1f} s | {peak_megabytes(workspace):.0f} MB"
        print(f"| {title} | {cost} | {done.stderr.strip().splitlines()[-1]} |", flush=True)
        statuses.append(done.returncode)
    return set(statuses) <= {0, 1}  # a header that only claims too much is a warning


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    jobs = parser.add_subparsers(dest="job", required=True)
    jobs.add_parser("grow").add_argument("corpus", type=Path, help="tokens between spaces")
    jobs.add_parser("refuse")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if given.job == "refuse":
            return 0 if refuse(Path(name)) else 1
        grow(Path(name), given.corpus)
    return 0


if __name__ == "__main__":
    sys.exit(main())
