"""Sets Lexiscope's LSTM and GPT beside the same networks in PyTorch.

`agree` has both take the same steps from the same weights, and fails if a loss or gradient differs by more than 1e-4.
`speed` trains each in turn, several times.
"""

import argparse
import random
import sqlite3
import statistics
import sys
import tempfile
import time
from pathlib import Path

import torch
from peers import flags, lexiscope, peak_megabytes, ratio_text
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

TOLERANCE = 1e-4


class Lstm(nn.Module):
    def __init__(self, words: int, dim: int, layers: int) -> None:
        super().__init__()
        self.table = nn.Embedding(words, dim)
        self.lstm = nn.LSTM(dim, dim, layers, batch_first=True)
        self.output = nn.Linear(dim, words)
        self.stored = {"vectors": self.table.weight, "output.weight": self.output.weight}
        self.stored["output.bias"] = self.output.bias
        for layer in range(layers):
            # PyTorch has two biases where one will do.
            getattr(self.lstm, f"bias_hh_l{layer}").requires_grad_(False).zero_()
            for ours, theirs in (
                ("input.weight", "weight_ih"),
                ("input.bias", "bias_ih"),
                ("recurrent.weight", "weight_hh"),
            ):
                self.stored[f"layers.{layer}.{ours}"] = getattr(self.lstm, f"{theirs}_l{layer}")

    def forward(self, tokens: Tensor) -> Tensor:
        logits: Tensor = self.output(self.lstm(self.table(tokens))[0])
        return logits


class Block(nn.Module):
    def __init__(self, dim: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.ln_1, self.ln_2 = nn.LayerNorm(dim), nn.LayerNorm(dim)
        self.attn = nn.ModuleDict({"c_attn": nn.Linear(dim, 3 * dim), "c_proj": nn.Linear(dim, dim)})
        self.mlp = nn.ModuleDict({"c_fc": nn.Linear(dim, 4 * dim), "c_proj": nn.Linear(4 * dim, dim)})

    def forward(self, x: Tensor) -> Tensor:
        parts = self.attn["c_attn"](self.ln_1(x)).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(*parts, is_causal=True)
        x = x + self.attn["c_proj"](attended.transpose(1, 2).flatten(2))
        # The exact GELU is PyTorch's faster one, so it is the one to race.
        wide = functional.gelu(self.mlp["c_fc"](self.ln_2(x)), approximate="none" if self.training else "tanh")
        result: Tensor = x + self.mlp["c_proj"](wide)
        return result


class Gpt(nn.Module):
    def __init__(self, words: int, dim: int, layers: int, heads: int, context: int) -> None:
        super().__init__()
        self.vectors = nn.Parameter(0.02 * torch.randn(words, dim))
        self.wpe = nn.Embedding(context, dim)
        self.h = nn.Sequential(*(Block(dim, heads) for _ in range(layers)))
        self.ln_f = nn.LayerNorm(dim)
        self.stored = dict(self.named_parameters())

    def forward(self, tokens: Tensor) -> Tensor:
        return self.ln_f(self.h(functional.embedding(tokens, self.vectors) + self.wpe.weight)) @ self.vectors.T


def loss_on(network: nn.Module, tokens: Tensor, targets: Tensor) -> Tensor:
    return functional.cross_entropy(network(tokens).flatten(0, 1), targets.flatten())


def adamw(network: Lstm | Gpt, rate: float) -> torch.optim.Optimizer:
    weights = list(network.stored.items())
    spared = [weight for name, weight in weights if weight.dim() == 1]
    decayed = [weight for name, weight in weights if weight.dim() > 1]
    groups = [{"params": decayed, "weight_decay": 0.1}, {"params": spared, "weight_decay": 0.0}]
    return torch.optim.AdamW(groups, rate, betas=(0.9, 0.99), fused=True)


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
    run = lexiscope(folder, "train", model, "--corpus", folder / "text", "--softmax=full", *shape, *schedule, *common)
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


def pytorch_speed(model: str, words: int, steps: int) -> float:
    network = Lstm(words, 200, 2) if model == "lstm" else Gpt(words, 128, 4, 4, 64)
    optimizer = torch.optim.SGD(network.stored.values(), 1.0) if model == "lstm" else adamw(network, 1e-3)
    tokens = torch.randint(words, (steps + 5, 20, 21) if model == "lstm" else (steps + 5, 12, 65))
    start = 0.0
    for step, batch in enumerate(tokens):
        start = time.perf_counter() if step == 5 else start
        optimizer.zero_grad()
        torch.autograd.backward(loss_on(network, batch[:, :-1], batch[:, 1:]))
        nn.utils.clip_grad_norm_(network.stored.values(), 0.25)
        optimizer.step()
    return int(tokens[5:, :, 1:].numel()) / (time.perf_counter() - start)


def speed(folder: Path, model: str, corpus: Path, turns: int, steps: int, precision: str) -> None:
    preset = flags(preset="classic", tokenizer="whitespace") if model == "lstm" else flags(preset="characters")
    options = flags(steps=steps, holdout=0, validations=1, threads=torch.get_num_threads(), precision=precision)
    ours, theirs = [], []
    for _ in range(turns):
        run = lexiscope(folder, "train", model, "--corpus", corpus, *preset, *options)
        ours.append(run["tokens_per_second"])
        theirs.append(pytorch_speed(model, run["vocabulary"], steps))
    print(
        f"{model}: {statistics.median(ours):,.0f} tokens/s in {peak_megabytes(folder):.0f} MB, "
        f"PyTorch {statistics.median(theirs):,.0f}: {ratio_text(ours, theirs)}"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("agree", "speed"))
    parser.add_argument("--words", type=Path, help="the LSTM's text, such as ptb.train.txt")
    parser.add_argument("--characters", type=Path, help="the GPT's text, such as Tiny Shakespeare")
    parser.add_argument("--turns", type=int, default=5)
    parser.add_argument("--steps", type=int, default=150)
    parser.add_argument("--precision", default="float32", help="Lexiscope's; PyTorch stays in float32")
    given = parser.parse_args()
    torch.set_flush_denormal(True)
    with tempfile.TemporaryDirectory() as name:
        if given.job == "agree":
            errors = [agree(Path(name), model, kind) for model in ("lstm", "gpt") for kind in ("sgd", "adamw")]
            return int(max(errors) > TOLERANCE)
        for model, corpus in (("lstm", given.words), ("gpt", given.characters)):
            if corpus:
                speed(Path(name), model, corpus, given.turns, given.steps, given.precision)
    return 0


if __name__ == "__main__":
    sys.exit(main())
