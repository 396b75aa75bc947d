"""Trains skip-gram and CBOW with Lexiscope and with gensim, one after the other, and scores both.

It also has gensim score Lexiscope's exported vectors, and fails if the two programs disagree.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gensim.models import KeyedVectors, Word2Vec

CLI = Path(__file__).resolve().parents[2] / "build/release/bin/lexiscope-cli"
RESTRICT_VOCAB = 30_000
MODELS = ("skipgram", "cbow")


@dataclass(frozen=True)
class Job:
    corpus: Path
    analogies: Path
    similarity: Path
    threads: int
    folder: Path


@dataclass(frozen=True)
class Scores:
    accuracy: float
    spearman: float
    pearson: float

    def __str__(self) -> str:
        return f"analogies {self.accuracy:.2%}, Spearman {self.spearman:.4f}"


def lexiscope(job: Job, *arguments: object, prefix: tuple[str, ...] = ()) -> Any:
    command = [*prefix, str(CLI), *map(str, arguments), "--workspace", str(job.folder / "workspace"), "--json"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL).stdout)


def gensim_scores(job: Job, vectors: KeyedVectors) -> Scores:
    accuracy, _ = vectors.evaluate_word_analogies(str(job.analogies), restrict_vocab=RESTRICT_VOCAB)
    pearson, spearman, _ = vectors.evaluate_word_pairs(str(job.similarity))
    return Scores(float(accuracy), float(spearman[0]), float(pearson[0]))


def run_gensim(job: Job, model: str) -> tuple[float, Scores]:
    start = time.perf_counter()
    trained = Word2Vec(
        corpus_file=str(job.corpus),  # gensim's fastest way to read
        sg=int(model == "skipgram"),
        vector_size=100,
        window=5,
        negative=5,
        sample=1e-3,
        epochs=5,
        min_count=5,
        alpha=0.025,
        workers=job.threads,
    )
    return time.perf_counter() - start, gensim_scores(job, trained.wv)


def run_lexiscope(job: Job, model: str, seed: int) -> tuple[float, float, Scores]:
    """Seconds, peak megabytes and scores of one run in an empty workspace."""
    usage = job.folder / "usage"
    lexiscope(
        job,
        *("train", model, "--corpus", job.corpus, "--tokenizer", "whitespace", "--preset", "classic"),
        *("--threads", job.threads, "--seed", seed),
        prefix=("time", "--format", "%e %M", "--output", str(usage)),
    )
    seconds, kibibytes = map(float, usage.read_text().split())
    analogies = lexiscope(job, "eval", model, "--analogies", job.analogies, "--restrict-vocab", RESTRICT_VOCAB)
    similarity = lexiscope(job, "eval", model, "--similarity", job.similarity)
    return seconds, kibibytes * 1024 / 1e6, Scores(analogies["accuracy"], similarity["spearman"], similarity["pearson"])


def agrees_with_gensim(job: Job, model: str, ours: Scores) -> bool:
    exported = job.folder / "vectors.bin"
    lexiscope(job, "export", model, "--format", "word2vec-binary", "--out", exported)
    theirs = gensim_scores(job, KeyedVectors.load_word2vec_format(str(exported), binary=True))
    gap = max(abs(ours.spearman - theirs.spearman), abs(ours.pearson - theirs.pearson))
    print(f"  scored by gensim: {theirs}; correlations differ by {gap:.0e}")
    return ours.accuracy == theirs.accuracy and gap < 1e-5


def compare(files: argparse.Namespace, model: str) -> bool:
    agreed = True
    ours = []
    for seed in range(1, files.seeds + 1):
        with tempfile.TemporaryDirectory() as folder:
            job = Job(files.corpus, files.analogies, files.similarity, files.threads, Path(folder))
            seconds, megabytes, scores = run_lexiscope(job, model, seed)
            print(f"{model}, seed {seed}: {seconds:.1f} s, {megabytes:.0f} MB, {scores}")
            ours.append((seconds, scores))
            if seed == 1:
                agreed = agrees_with_gensim(job, model, scores)
    if not files.without_peer:
        seconds, scores = run_gensim(job, model)
        print(f"{model}, gensim: {seconds:.1f} s, {scores}")
        print(
            f"{model}, medians: {seconds / statistics.median(taken for taken, _ in ours):.1f}× gensim's speed, with "
            f"{100 * (statistics.median(own.accuracy for _, own in ours) - scores.accuracy):+.1f} points on analogies "
            f"and {statistics.median(own.spearman for _, own in ours) - scores.spearman:+.3f} on similarity"
        )
    return agreed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="one sentence a line, tokens between spaces")
    parser.add_argument("analogies", type=Path)
    parser.add_argument("similarity", type=Path, help="tab-separated")
    parser.add_argument("--models", nargs="+", choices=MODELS, default=MODELS)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--without-peer", action="store_true", help="skip gensim's own training")
    files = parser.parse_args()
    agreed = [compare(files, model) for model in files.models]
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
