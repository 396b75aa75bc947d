"""Trains every static word model on one text and scores it. Given their programs, it does the same for two peers."""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from peers import lexiscope, peak_megabytes

MODELS = [
    "one-hot",
    "tfidf",
    "ppmi",
    "lsa --of counts",
    "lsa --of tfidf",
    "lsa",
    "skipgram --preset classic",
    "skipgram --preset classic --objective nce",
    "cbow --preset classic",
    "glove",
    "fasttext",
    "multi-sense",
    "multi-sense --grow",
    "collobert-weston",
]


def scores(workspace: Path, run: str, files: argparse.Namespace) -> str:
    accuracy = lexiscope(workspace, "eval", run, "--analogies", files.analogies, "--restrict-vocab", 30_000)["accuracy"]
    found = [lexiscope(workspace, "eval", run, "--similarity", each)["spearman"] for each in files.similarity]
    return " | ".join([f"{accuracy:.1%}", *("n/a" if each is None else f"{each:.3f}" for each in found)])


def train_own(model: str, files: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        workspace = Path(folder)
        start = time.perf_counter()
        text = ("--corpus", files.corpus, "--tokenizer", "whitespace", "--documents", "line")
        run = lexiscope(workspace, "train", *model.split(), *text, "--threads", files.threads)
        cost = f"{time.perf_counter() - start:.1f} s | {peak_megabytes(workspace):.0f} MB"
        print(f"| `{model}` | {scores(workspace, run['id'], files)} | {cost} |", flush=True)


def fasttext(files: argparse.Namespace, folder: Path) -> Path:
    settings = f"-dim 100 -ws 5 -neg 5 -t 1e-4 -minn 3 -maxn 6 -epoch 5 -minCount 5 -thread {files.threads} -verbose 0"
    command = [files.fasttext, "skipgram", "-input", files.corpus, "-output", folder / "model", *settings.split()]
    subprocess.run(command, check=True)
    return folder / "model.vec"


def glove(files: argparse.Namespace, folder: Path) -> Path:
    def step(command: str, source: Path, target: str) -> None:
        program, *settings = command.split()
        with source.open("rb") as given, (folder / target).open("wb") as made:
            arguments = [files.glove.resolve() / program, "-verbose", "0", *settings]
            subprocess.run(arguments, stdin=given, stdout=made, stderr=subprocess.DEVNULL, cwd=folder, check=True)

    step("vocab_count -min-count 5", files.corpus, "vocab.txt")
    step("cooccur -vocab-file vocab.txt -window-size 10", files.corpus, "counts")
    step("shuffle", folder / "counts", "shuffled")
    settings = f"-x-max 10 -iter {files.glove_passes} -vector-size 100 -threads {files.threads} -save-file vectors"
    step(f"glove -vocab-file vocab.txt -input-file shuffled {settings}", files.corpus, "log")
    return folder / "vectors.txt"


def train_peer(peer: Callable[[argparse.Namespace, Path], Path], files: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        start = time.perf_counter()
        vectors = peer(files, folder)
        seconds = time.perf_counter() - start
        run = lexiscope(folder / "workspace", "import", vectors)
        print(f"| {peer.__name__}'s own | {scores(folder / 'workspace', run['id'], files)} | {seconds:.1f} s | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="one paragraph a line, tokens between spaces")
    parser.add_argument("analogies", type=Path)
    parser.add_argument("similarity", type=Path, nargs="+")
    parser.add_argument("--models", nargs="*", default=MODELS, help="each with any settings")
    parser.add_argument("--fasttext", type=Path, help="fastText's program")
    parser.add_argument("--glove", type=Path, help="the folder with Stanford's four programs")
    parser.add_argument("--glove-passes", type=int, default=15)
    parser.add_argument("--threads", type=int, default=2)
    files = parser.parse_args()
    for model in files.models:
        train_own(model, files)
    for peer, program in ((fasttext, files.fasttext), (glove, files.glove)):
        if program:
            train_peer(peer, files)


if __name__ == "__main__":
    main()
