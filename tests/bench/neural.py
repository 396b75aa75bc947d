"""Sets Lexiscope's LSTM and GPT beside the same networks in PyTorch.

`agree` has both take the same steps from the same weights, and fails if a loss or gradient differs by more than 1e-4.
`speed` races each against PyTorch's fastest mode, and times the part of a short run that is not training.
"""

import argparse
import random
import sqlite3
import sys
import tempfile
from pathlib import Path

import torch
from peers import flags, lexiscope
from safetensors.torch import load_file
from torch import Tensor, nn
from torch_networks import Gpt, Lstm, adamw, loss_on
from training_race import Rules, race, time_whole_command

TOLERANCE = 1e-4


def matching_loss(network: Lstm | Gpt, losses: list[Tensor], ours: float, change: Tensor) -> Tensor:
    """The nearest to ours. Where rounding cannot tell some apart, the one whose gradient points along the change."""

    def alignment(loss: Tensor) -> float:
        (gradient,) = torch.autograd.grad(loss, network.stored["vectors"], retain_graph=True)
        return float(torch.cosine_similarity(gradient.flatten(), change, dim=0, eps=1e-20))

    nearest = min(abs(loss.item() - ours) for loss in losses)
    return max((loss for loss in losses if abs(loss.item() - ours) < nearest + 1e-6), key=alignment)


def agree(folder: Path, model: str, optimizer: str) -> float:
    """Each step reads the whole text once, as a ring, from a place that is found here by the loss it gives."""
    batch, context, steps, rate = 8, 24, 20, 0.25 if optimizer == "sgd" else 0.01
    words = [f"w{number}" for number in random.Random(1).choices(range(60), k=batch * context - 1)]
    (folder / "text").write_text(" ".join(words))
    shape = flags(hidden=40, tie=False) if model == "lstm" else flags(heads=4)
    schedule = flags(optimizer=optimizer, lr=rate, schedule="constant", warmup=0, clip=0 if optimizer == "sgd" else 0.1)
    schedule += flags(weight_decay=0 if optimizer == "sgd" else 0.1)
    common = flags(dim=40, layers=2, batch=batch, context=context, dropout=0, steps=steps, snapshots=steps)
    common += flags(softmax="full", precision="float32")
    run = lexiscope(folder, "train", model, "--corpus", folder / "text", *shape, *schedule, *common)
    ring = torch.tensor(lexiscope(folder, "tokenize", run["id"], " ".join(words))["ids"])
    database = sqlite3.connect(folder / "workspace.sqlite")
    query = "SELECT {} WHERE run = ? {} ORDER BY step"
    files = database.execute(query.format("weights FROM snapshots", ""), (run["id"],))
    snapshots = [load_file(folder / "files" / name) for (name,) in files]
    losses = database.execute(query.format("value FROM metrics", "AND name = 'train/loss'"), (run["id"],))

    size = run["vocabulary"]
    network = (Lstm(size, 40, 2) if model == "lstm" else Gpt(size, 40, 2, 4, context)).eval()
    adam = adamw(network, rate)
    worst_loss = worst_change = 0.0
    for (ours,), before, after in zip(losses, snapshots[:-1], snapshots[1:], strict=True):
        for name, weight in network.stored.items():
            weight.data.copy_(before[name].view_as(weight))
        turns = [ring.roll(-place) for place in range(len(ring))]
        change = (before["vectors"] - after["vectors"]).flatten()
        theirs = matching_loss(
            network, [loss_on(network, turn.view(batch, -1), turn.roll(-1)) for turn in turns], ours, change
        )
        network.zero_grad()
        torch.autograd.backward(theirs)
        worst_loss = max(worst_loss, abs(theirs.item() - ours))
        if optimizer == "adamw":
            nn.utils.clip_grad_norm_(network.stored.values(), 0.1)
            adam.step()
        for name, weight in network.stored.items():
            assert weight.grad is not None
            if optimizer == "sgd":
                error = (before[name] - after[name]).view_as(weight) / rate - weight.grad
            else:  # Adam magnifies rounding where the true gradient is zero, as it is for a key's bias.
                error = (after[name].view_as(weight) - weight) * (weight.grad.abs() > 1e-7)
            worst_change = max(worst_change, error.abs().max().item())
    compared = "gradients" if optimizer == "sgd" else "updated weights"
    print(f"{model}, {optimizer}: losses differ by {worst_loss:.1e} and {compared} by {worst_change:.1e}")
    return max(worst_loss, worst_change)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("agree", "speed"))
    parser.add_argument("--words", type=Path, help="the LSTM's text, such as ptb.train.txt")
    parser.add_argument("--characters", type=Path, help="the GPT's text, such as Tiny Shakespeare")
    parser.add_argument(
        "--rows", nargs="+", choices=("native", "avx2", "outside"), default=("native", "avx2", "outside")
    )
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--precision", default="auto", help="Lexiscope's; PyTorch takes whichever is faster")
    given = parser.parse_args()
    if given.job == "agree":
        torch.set_flush_denormal(True)
        with tempfile.TemporaryDirectory() as name:
            errors = [agree(Path(name), model, kind) for model in ("lstm", "gpt") for kind in ("sgd", "adamw")]
        return int(max(errors) > TOLERANCE)
    corpora = {model: corpus for model, corpus in (("lstm", given.words), ("gpt", given.characters)) if corpus}
    if not corpora:
        parser.error("speed needs --words, --characters or both")
    rules = Rules(given.turns, given.steps, given.threads, given.precision)
    race(corpora, rules, native="native" in given.rows, avx2="avx2" in given.rows)
    if given.characters and "outside" in given.rows:
        time_whole_command(given.characters, rules)
    return 0


if __name__ == "__main__":
    sys.exit(main())
