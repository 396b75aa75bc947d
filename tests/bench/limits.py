"""Measures what happens near and past the limits.

`grow` times jobs on a text, on ten copies of it, and on ten copies that share no word.
`large` trains skip-gram on a large text and on ten copies of it, and samples the memory that no file backs.
`refuse` gives the readers more than they take, with the address space capped at 2 GB.
"""

import argparse
import gzip
import json
import re
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from peers import CLI, flags, lexiscope, peak_megabytes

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


def large(folder: Path, corpus: Path) -> None:
    for copies in (1, 10):
        texts = folder / f"texts-{copies}"
        texts.mkdir()
        for copy in range(copies):
            (texts / f"{copy}-{corpus.name}").symlink_to(corpus.resolve())
        # The minimum count keeps the vocabulary equal. The other settings save time, and change no memory.
        settings = flags(min_count=20 * copies, epochs=1, window=1, negative=1, sample=1e-5)
        command = [str(CLI), "train", "skipgram", "--corpus", str(texts), "--workspace", str(folder), "--json"]
        start = time.perf_counter()
        peak = 0
        with subprocess.Popen(command + settings, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None:
                if found := re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                    peak = max(peak, int(found[1]) * 1024)
                time.sleep(0.02)
            run = json.loads(process.communicate()[0])
        tokens = run["snapshots"][-1]["step"]
        print(f"| {tokens:,} | {run['vocabulary']:,} | {peak / 1e6:.0f} MB | {time.perf_counter() - start:.0f} s |")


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
    jobs.add_parser("large").add_argument("corpus", type=Path, help="up to 400 MB of text")
    jobs.add_parser("refuse")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if given.job == "refuse":
            return 0 if refuse(Path(name)) else 1
        (grow if given.job == "grow" else large)(Path(name), given.corpus)
    return 0


if __name__ == "__main__":
    sys.exit(main())
