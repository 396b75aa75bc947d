"""Times t-SNE and UMAP beside scikit-learn and umap-learn, and counts the true neighbours that each map keeps."""

import argparse
import statistics
import tempfile
import time
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from peers import lexiscope
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors
from umap import UMAP

Rows: TypeAlias = NDArray[np.float32]


def kept(vectors: Rows, points: Rows) -> float:
    """The share of each word's ten nearest that are its ten nearest on the map, over all words."""
    true, seen = (NearestNeighbors(n_neighbors=10).fit(rows).kneighbors()[1] for rows in (vectors, points))
    return statistics.fmean(len(set(one) & set(other)) / 10 for one, other in zip(true, seen, strict=True))


def unit_rows(workspace: Path, run: str, words: int) -> Rows:
    path = workspace / "vectors.txt"
    lexiscope(workspace, "export", run, "--format", "glove", "--out", path)
    rows = np.array([line.split(" ")[1:] for line in path.read_text().splitlines()[:words]], dtype=np.float32)
    units: Rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return units


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="one paragraph a line, tokens between spaces")
    parser.add_argument("--words", type=int, default=5000)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        workspace = Path(folder)
        text = ("--corpus", given.corpus, "--tokenizer", "whitespace")
        run = lexiscope(workspace, "train", "skipgram", "--preset", "classic", *text)["id"]
        vectors = unit_rows(workspace, run, given.words)
        for name, peer in (("tsne", TSNE(random_state=1)), ("umap", UMAP(metric="cosine", random_state=1))):
            start = time.perf_counter()
            drawn = lexiscope(workspace, "map", run, "--projection", name, "--words", given.words)
            middle = time.perf_counter()
            theirs = peer.fit_transform(vectors)
            end = time.perf_counter()
            ours = np.array([[point["x"], point["y"]] for point in drawn["points"]], dtype=np.float32)
            print(f"| {name} | {middle - start:.1f} s | {kept(vectors, ours):.3f}", end=" ")
            print(f"| {end - middle:.1f} s | {kept(vectors, theirs):.3f} |", flush=True)


if __name__ == "__main__":
    main()
