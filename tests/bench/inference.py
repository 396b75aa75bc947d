"""Races reading and generating against the fastest peer for each, in turns, and gives our share of the machine's limit.

`read` times GPT-2 on 32 tokens with all logits, beside ONNX Runtime and PyTorch. `generate` times 128 tokens beside
llama.cpp, whose llama-bench and llama-quantize must be on the PATH.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import gguf
import onnxruntime
import torch
from peak_arithmetic import peak_gigaflops, processor_has
from peers import CLI, flags, lexiscope, ratio_text
from torch import Tensor
from transformers import AutoModelForCausalLM, logging

GPT2 = "openai-community/gpt2"
SMOL = "HuggingFaceTB/SmolLM2-135M"
THREADS = len(os.sched_getaffinity(0))
READ_TOKENS = 32
GENERATED_TOKENS = 128


class Logits(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, tokens: Tensor) -> Any:
        return self.model(tokens, use_cache=False).logits


def median_milliseconds(work: Callable[[], object], repeats: int = 15) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def multiplied_weights(model: Any) -> int:
    """The weights of all matrix products, the output layer's included."""
    blocks = sum(each.numel() for name, each in model.named_parameters() if each.dim() == 2 and name.count(".") > 2)
    return int(blocks + model.lm_head.weight.numel())


def reading_peers(precision: str, folder: Path) -> dict[str, Callable[[], object]]:
    network = Logits(AutoModelForCausalLM.from_pretrained(GPT2, dtype=getattr(torch, precision))).eval()
    tokens = torch.randint(50257, (1, READ_TOKENS))
    peers: dict[str, Callable[[], object]] = {
        "PyTorch, eager": partial(network, tokens),
        "PyTorch, compiled": partial(torch.compile(network), tokens),
    }
    if precision == "float32":
        torch.onnx.export(network, (tokens,), folder / "gpt2.onnx", input_names=["tokens"], verbose=False)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = THREADS
        session = onnxruntime.InferenceSession(folder / "gpt2.onnx", options)
        peers["ONNX Runtime"] = partial(session.run, None, {"tokens": tokens.numpy()})
    return peers


def read(folder: Path, turns: int, kind: str) -> None:
    gigaflop = 2 * READ_TOKENS * multiplied_weights(AutoModelForCausalLM.from_pretrained(GPT2)) / 1e9
    for precision in ("float32", "bfloat16"):
        peers = reading_peers(precision, folder)
        ours: list[float] = []
        theirs: dict[str, list[float]] = {name: [] for name in peers}
        for _ in range(turns):
            command = (CLI.with_name("lexiscope-bench"), "forward", f"hf:{GPT2}", precision)
            ours.append(float(subprocess.run(command, check=True, capture_output=True, text=True).stdout))
            for name, work in peers.items():
                work()
                theirs[name].append(median_milliseconds(work, 15 if precision == "float32" else 5))
                time.sleep(0.5)  # The peer's idle threads spin for a moment.
        best = min(theirs, key=lambda name: statistics.median(theirs[name]))
        peak = peak_gigaflops(precision if precision == "bfloat16" and processor_has("avx512_bf16") else kind, THREADS)
        share = 1000 * gigaflop / statistics.median(ours) / peak
        others = ", ".join(f"{name} {statistics.median(times):.1f}" for name, times in theirs.items())
        print(
            f"GPT-2 reading, {precision}: {statistics.median(ours):.1f} ms, {share:.0%} of the peak of {peak:.0f}; "
            f"{others}: {ratio_text(theirs[best], ours)} {best}",
            flush=True,
        )


def write_gguf(model: Any, path: Path) -> None:
    """Writes the weights without a tokeniser, since llama-bench feeds random tokens."""
    config = model.config
    is_gpt2 = config.model_type == "gpt2"
    writer = gguf.GGUFWriter(path, config.model_type)
    writer.add_tokenizer_model("none")
    writer.add_vocab_size(config.vocab_size)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_attention_heads if is_gpt2 else config.num_key_value_heads)
    writer.add_feed_forward_length(4 * config.hidden_size if is_gpt2 else config.intermediate_size)
    (writer.add_layer_norm_eps if is_gpt2 else writer.add_layer_norm_rms_eps)(1e-5)
    names = gguf.get_tensor_name_map(
        gguf.MODEL_ARCH.GPT2 if is_gpt2 else gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers
    )
    for name, weights in model.named_parameters():
        turned = weights.T if is_gpt2 and weights.dim() == 2 and ".h." in name else weights
        writer.add_tensor(str(names.get_name(name, (".weight", ".bias"))), turned.detach().contiguous().numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def llama_tokens_per_second(path: Path) -> float:
    command = ("llama-bench", "-m", path, "-p", 0, "-n", GENERATED_TOKENS, "-t", THREADS, "-r", 1, "-o", "json")
    done = subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True)
    return float(json.loads(done.stdout)[0]["avg_ts"])


def memory_bytes_per_second() -> float:
    """The fastest that PyTorch reads an array far larger than the cache, in a sum or a matrix-vector product."""
    array, vector = torch.ones(1 << 17, 1 << 10), torch.ones(1 << 10)
    fastest = min(median_milliseconds(work, 1) for work in 10 * [array.sum, partial(array.mv, vector)])
    return 1000 * int(array.nbytes) / fastest


def generate(folder: Path, turns: int) -> None:
    bandwidth = memory_bytes_per_second()
    print(f"Memory is read at {bandwidth / 1e9:.1f} GB/s")
    for name, precision in ((GPT2, "float32"), (GPT2, "int8"), (SMOL, "int8")):
        model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
        path = folder / "float32.gguf"
        write_gguf(model, path)
        if precision == "int8":
            subprocess.run(("llama-quantize", path, folder / "q8.gguf", "Q8_0"), check=True, capture_output=True)
            path = folder / "q8.gguf"
        run = lexiscope(folder, "import", f"hf:{name}")["id"]
        ours, theirs = [], []
        for _ in range(turns):
            settings = flags(decoder="greedy", tokens=GENERATED_TOKENS, precision=precision)
            made = lexiscope(folder, "generate", run, "The", *settings)
            ours.append(len(made["tokens"]) / made["seconds"])
            theirs.append(llama_tokens_per_second(path))
        # Each 128 weights in 8 bits share a scale of 32.
        read_bytes = multiplied_weights(model) * (4 if precision == "float32" else 1 + 4 / 128)
        print(
            f"{name} generating, {precision}: {statistics.median(ours):.1f} tokens/s, "
            f"{statistics.median(ours) * read_bytes / bandwidth:.0%} of that bandwidth; "
            f"llama.cpp {statistics.median(theirs):.1f}: {ratio_text(ours, theirs)}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("read", "generate"))
    parser.add_argument("--turns", type=int, default=5)
    given = parser.parse_args()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    torch.set_flush_denormal(True)
    with tempfile.TemporaryDirectory() as name, torch.no_grad():
        if given.job == "read":
            read(Path(name), given.turns, torch.backends.cpu.get_cpu_capability().lower())
        else:
            generate(Path(name), given.turns)


if __name__ == "__main__":
    main()
