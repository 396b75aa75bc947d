"""Races the training of Lexiscope's LSTM and GPT against PyTorch in its fastest mode."""

import functools
import multiprocessing
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

import torch
from peak_arithmetic import peak_gigaflops, processor_has
from peers import flags, lexiscope, peak_megabytes, ratio_text
from torch import Tensor, nn
from torch_networks import Gpt, Lstm, adamw, loss_on

HELD_TO_AVX2 = {
    "LEXISCOPE_KERNEL_LEVEL": "1",
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}
PRESETS = {"lstm": flags(preset="classic", tokenizer="whitespace"), "gpt": flags(preset="characters")}
# The sequences of a batch, and their length, in those presets.
BATCHES = {"lstm": (20, 20), "gpt": (12, 64)}


@dataclass(frozen=True)
class Rules:
    turns: int
    steps: int
    threads: int
    precision: str


@dataclass(frozen=True)
class Mode:
    compiled: bool
    bfloat16: bool

    def __str__(self) -> str:
        return f"{'compiled' if self.compiled else 'eager'}, {'bfloat16' if self.bfloat16 else 'float32'}"


def start_pytorch(threads: int) -> None:
    # Threads inherit the flushing of denormals, so it must come before the first of them starts.
    torch.set_flush_denormal(True)
    torch.set_num_threads(threads)


@functools.cache
def pytorch_step(model: str, words: int, mode: Mode) -> Callable[[Tensor], None]:
    network = Lstm(words, 200, 2) if model == "lstm" else Gpt(words, 128, 4, 4, 64)
    weights = list(network.stored.values())
    optimizer = torch.optim.SGD(weights, 1.0, fused=True) if model == "lstm" else adamw(network, 1e-3)

    def forward(tokens: Tensor, targets: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=mode.bfloat16):
            return loss_on(network, tokens, targets)

    loss = torch.compile(forward, dynamic=False) if mode.compiled else forward

    def step(batch: Tensor) -> None:
        optimizer.zero_grad()
        torch.autograd.backward(loss(batch[:, :-1].contiguous(), batch[:, 1:].contiguous()))
        nn.utils.clip_grad_norm_(weights, 0.25, foreach=True)
        optimizer.step()

    return step


def pytorch_speed(model: str, words: int, mode: Mode, steps: int) -> float:
    """Tokens a second, after some steps in which PyTorch compiles and warms up."""
    sequences, length = BATCHES[model]
    step = pytorch_step(model, words, mode)
    for batch in torch.randint(words, (3, sequences, length + 1)):
        step(batch)
    batches = torch.randint(words, (steps, sequences, length + 1))
    start = time.perf_counter()
    for batch in batches:
        step(batch)
    return steps * sequences * length / (time.perf_counter() - start)


def operations_per_token(model: str, words: int) -> float:
    """Those of the matrix products, forwards and backwards. Causal attention counts only the pairs that it may see."""
    if model == "lstm":
        return 6 * (2 * 4 * 200 * (200 + 200) + 200 * words)
    return 6 * (4 * (12 * 128 * 128 + 2 * 128 * (64 + 1) / 2) + 128 * words)


def train(folder: Path, model: str, corpus: Path, rules: Rules, **settings: object) -> Any:
    options = flags(threads=rules.threads, precision=rules.precision, **settings)
    return lexiscope(folder, "train", model, "--corpus", corpus, *PRESETS[model], *options)


def race_model(pytorch: ProcessPoolExecutor, model: str, corpus: Path, rules: Rules, wide: bool) -> str:
    """Takes turns with PyTorch, whose mode is chosen by a short trial of each. `wide` allows AVX-512."""
    widths = (False, True) if wide and processor_has("avx512_bf16") else (False,)
    modes = [Mode(compiled, bfloat16) for compiled in (False, True) for bfloat16 in widths]

    def speed_in(mode: Mode, words: int, steps: int) -> float:
        return pytorch.submit(pytorch_speed, model, words, mode, steps).result()

    trials: dict[Mode, float] = {}
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(rules.turns):
            run = train(Path(folder), model, corpus, rules, steps=rules.steps, holdout=0, validations=1, snapshots=1)
            words = run["vocabulary"]
            if not trials:
                rounds = [[speed_in(mode, words, rules.steps // 8 + 1) for mode in modes] for _ in range(2)]
                trials = dict(zip(modes, map(max, *rounds), strict=True))
            best = max(trials, key=trials.__getitem__)
            ours.append(run["tokens_per_second"])
            theirs.append(speed_in(best, words, rules.steps))
        megabytes = peak_megabytes(Path(folder))
    precision = run["settings"]["precision"]
    row = (
        f"{statistics.median(ours):,.0f} tokens/s in {precision} and {megabytes:.0f} MB; "
        f"PyTorch ({best}) {statistics.median(theirs):,.0f}: {ratio_text(ours, theirs)}"
    )
    if processor_has("avx2"):
        peak = peak_gigaflops(precision if precision != "float32" else "avx512" if wide else "avx2", rules.threads)
        reached = statistics.median(ours) * operations_per_token(model, words) / 1e9
        row += f"; {reached:.0f} GFLOP/s, {reached / peak:.0%} of the peak of {peak:.0f}"
    return row + "\n  PyTorch's trials: " + "; ".join(f"{mode} {speed:,.0f}" for mode, speed in trials.items())


def race(corpora: dict[str, Path], rules: Rules, native: bool, avx2: bool) -> None:
    """Prints a row for each model and instruction set. Without AVX-512, one race serves for both."""
    wide = processor_has("avx512f")
    rows: dict[str, dict[str, str]] = {}
    if native and (wide or not avx2 or not processor_has("avx2")):
        rows["native"] = {}
    if avx2 and processor_has("avx2"):
        rows["held to AVX2" if wide else "AVX2, which is native here"] = HELD_TO_AVX2
    for name, environment in rows.items():
        # PyTorch reads these variables as it loads, so each row has a process of its own.
        context = multiprocessing.get_context("spawn")
        with (
            mock.patch.dict(os.environ, environment),
            ProcessPoolExecutor(1, context, start_pytorch, (rules.threads,)) as pytorch,
        ):
            for model, corpus in corpora.items():
                row = race_model(pytorch, model, corpus, rules, wide and not environment)
                print(f"{model}, {name}: {row}", flush=True)


def time_whole_command(corpus: Path, rules: Rules) -> None:
    """Prints the share of a 200-step GPT's command, in an empty workspace, that is spent outside training steps."""
    steps = 200
    sequences, length = BATCHES["gpt"]
    wholes, shares = [], []
    for _ in range(rules.turns):
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            run = train(Path(folder), "gpt", corpus, rules, steps=steps)
            wholes.append(time.perf_counter() - start)
        shares.append(1 - steps * sequences * length / run["tokens_per_second"] / wholes[-1])
    print(
        f"gpt, {steps} steps in {run['settings']['precision']}: {statistics.median(shares):.0%} "
        f"({min(shares):.0%}–{max(shares):.0%}) of {statistics.median(wholes):.1f} s is outside training steps"
    )
