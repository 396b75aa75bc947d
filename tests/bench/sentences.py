"""Sets the cosines and correlations of `sts` beside those of sentence-transformers, gensim and scikit-learn."""

import argparse
import time
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from peers import lexiscope
from scipy.stats import spearmanr
from sentence_transformers import SentenceTransformer
from sklearn.feature_extraction.text import TfidfVectorizer

# Unicode's word breaks, as far as English needs them: "don't", "U.S" and "1,000.5" are each one word.
WORD = r"\w+(?:(?:(?<=[^\W\d_])['’.](?=[^\W\d_])|(?<=\d)[.,;'](?=\d))\w+)*"


def read_pairs(path: Path, most: int | None) -> tuple[list[str], list[float]]:
    """Both sentences of each pair in turn, and the scores."""
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").strip().split("\n")][:most]
    return [sentence for row in rows for sentence in row[5:7]], [float(row[4]) for row in rows]


def tfidf(sentences: list[str], documents: list[str]) -> Any:
    """A word that the documents lack keeps its dimension, which scikit-learn does only if it is given the words."""
    words = TfidfVectorizer(token_pattern=WORD).fit(sentences).vocabulary_
    return TfidfVectorizer(token_pattern=WORD, vocabulary=words).fit(documents).transform(sentences).toarray()


def averaged(workspace: Path, run: str, sentences: list[str]) -> Any:
    exported = workspace / "vectors.bin"
    lexiscope(workspace, "export", run, "--format", "word2vec-binary", "--out", exported)
    vectors = KeyedVectors.load_word2vec_format(exported, binary=True)
    words_of = TfidfVectorizer(token_pattern=WORD).build_analyzer()
    return np.array(
        [
            vectors.get_mean_vector(words_of(each) or [""], pre_normalize=False, post_normalize=True)
            for each in sentences
        ]
    )


def compare(ours: dict[str, Any], units: Any, scores: list[float]) -> None:
    theirs = (units[::2] * units[1::2]).sum(axis=1)  # (pairs,)
    gaps = np.abs(theirs - ours["cosines"])
    low, high = ours["interval"]
    print(
        f"{ours['name']}: Spearman {ours['spearman']:.4f} ({low:.3f} to {high:.3f}), "
        f"peer {spearmanr(theirs.round(6), scores)[0]:.4f}; {100 * ours['unknown_share']:.1f}% unknown; "
        f"{(gaps > 1e-4).sum()} of {len(gaps)} cosines differ by over 1e-4, the largest by {gaps.max():.1e}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("pairs", type=Path, help="a part of STS-B, such as sts-dev.csv")
    parser.add_argument("train", type=Path, help="sts-train.csv, for the second source of IDF")
    parser.add_argument("models", nargs="*", type=Path, help="folders of sentence-transformers models")
    parser.add_argument("--first", type=int, help="read only this many pairs")
    parser.add_argument("--vectors", default="starter:vectors", help="a run of lower-case word vectors")
    given = parser.parse_args()
    sentences, scores = read_pairs(given.pairs, given.first)
    given.workspace.mkdir(exist_ok=True)
    table = given.workspace / "pairs.tsv"
    rows = zip(sentences[::2], sentences[1::2], scores, strict=True)
    table.write_text("".join(f"{a}\t{b}\t{score}\n" for a, b, score in rows), encoding="utf-8")
    # The whole file is read as it was published.
    scored = ("sts", "--set", table if given.first else given.pairs)

    vectors, counts = lexiscope(given.workspace, *scored, given.vectors)["methods"]
    compare(vectors, averaged(given.workspace, given.vectors, sentences), scores)
    compare(counts, tfidf(sentences, sentences), scores)
    (counts,) = lexiscope(given.workspace, *scored, "--idf", given.train)["methods"]
    documents = read_pairs(given.train, None)[0]
    compare(counts | {"name": "TF-IDF, with IDF from the training part"}, tfidf(sentences, documents), scores)
    for folder in given.models:
        run = lexiscope(given.workspace, "import", folder)["id"]
        start = time.perf_counter()
        ours = lexiscope(given.workspace, *scored, run)["methods"][0]
        seconds = time.perf_counter() - start
        model = SentenceTransformer(str(folder), device="cpu")
        compare(ours, model.encode(sentences, normalize_embeddings=True), scores)
        print(f"  the whole command took {seconds:.1f} s")


if __name__ == "__main__":
    main()
