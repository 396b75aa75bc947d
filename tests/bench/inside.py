"""Sets GPT-2's logit attribution, activation patching and integrated gradients beside the same done with PyTorch hooks.

It prints the largest difference for each, the time that each program takes to patch all 144 heads, and the heads with
the largest mean share over a set of indirect-object sentences.
"""

import argparse
import itertools
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import torch
from peers import lexiscope, ratio_text
from transformers import AutoModelForCausalLM, AutoTokenizer

REPOSITORY = "openai-community/gpt2"
CLEAN = "When Mary and John went to the big store, John gave a drink to"
CORRUPTED = "When Mary and John went to the big store, Mary gave a drink to"
TARGET = ("--answer", " Mary", "--versus", " John")
TEMPLATES = (
    "When {0} and {1} went to the store, {giver} gave a drink to",
    "After {0} and {1} got to the park, {giver} threw the ball to",
    "While {0} and {1} were at the office, {giver} handed a letter to",
)
NAMES = (("Mary", "John"), ("Tom", "Anna"))


class Reference:
    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(REPOSITORY)
        self.model = AutoModelForCausalLM.from_pretrained(REPOSITORY).eval().requires_grad_(False)
        self.blocks = self.model.transformer.h
        self.answer, versus = (self.tokenizer.encode(name)[0] for name in TARGET[1::2])
        self.direction = self.model.lm_head.weight[self.answer] - self.model.lm_head.weight[versus]  # (C,)

    def ids(self, text: str) -> Any:
        return self.tokenizer(text, return_tensors="pt").input_ids

    def difference(self, ids: Any) -> float:
        """Multiplies out only the two logits, as Lexiscope does."""
        return float(self.model.transformer(ids, use_cache=False).last_hidden_state[0, -1] @ self.direction)

    @contextmanager
    def hooked(self, what: str, layer: int, change: Callable[[Any], Any]) -> Iterator[None]:
        block = self.blocks[layer]
        if what == "mlp":
            handle = block.mlp.register_forward_hook(lambda _module, _inputs, output: change(output))
        else:
            module = block.attn.c_proj if what == "heads" else block
            handle = module.register_forward_pre_hook(lambda _module, inputs: (change(inputs[0]), *inputs[1:]))
        yield
        handle.remove()

    def activations(self, what: str, ids: Any) -> list[Any]:
        kept: list[Any] = []

        def keep(value: Any) -> Any:
            kept.append(value)
            return value

        with torch.no_grad(), ExitStack() as hooks:
            for layer in range(len(self.blocks)):
                hooks.enter_context(self.hooked(what, layer, keep))
            self.difference(ids)
        return kept

    def patch(self, what: str) -> Any:
        corrupted = self.ids(CORRUPTED)
        clean = self.activations(what, self.ids(CLEAN))
        results = torch.zeros(12, 12 if what == "heads" else corrupted.shape[1])
        for layer, unit in itertools.product(*map(range, results.shape)):
            chosen = torch.zeros_like(clean[layer], dtype=torch.bool)  # (1, T, C)
            chosen[(..., slice(64 * unit, 64 * unit + 64)) if what == "heads" else (0, unit)] = True
            with torch.inference_mode(), self.hooked(what, layer, partial(torch.where, chosen, clean[layer])):
                results[layer, unit] = self.difference(corrupted)
        return results

    def shares(self) -> tuple[Any, ...]:
        """Each head's and each MLP's output, through the final layer norm with its divisor held fixed."""
        ids = self.ids(CLEAN)
        mlps = torch.stack([each[0, -1] for each in self.activations("mlp", ids)])  # (layers, C)
        heads = torch.stack(
            [
                torch.einsum("hd,hdc->hc", z[0, -1].view(12, 64), block.attn.c_proj.weight.view(12, 64, -1))
                for z, block in zip(self.activations("heads", ids), self.blocks, strict=True)
            ]
        )  # (layers, heads, C)
        norm = self.model.transformer.ln_f
        last: list[Any] = []
        handle = norm.register_forward_pre_hook(lambda _module, inputs: last.append(inputs[0][0, -1]))
        self.difference(ids)
        handle.remove()
        divisor = (last[0].var(unbiased=False) + norm.eps).sqrt()
        return tuple(
            (part - part.mean(-1, keepdim=True)) / divisor * norm.weight @ self.direction for part in (heads, mlps)
        )

    def integrated_gradients(self, steps: int) -> Any:
        embeddings = self.model.transformer.wte(self.ids(CLEAN))  # (1, T, C)
        slopes = []
        for step in range(steps + 1):
            scaled = (embeddings * step / steps).requires_grad_()
            self.model(inputs_embeds=scaled, logits_to_keep=1).logits[0, -1].log_softmax(0)[self.answer].backward()
            slopes.append((scaled.grad * embeddings).sum(-1)[0])
        return torch.trapezoid(torch.stack(slopes), dx=1 / steps, dim=0)


def gap(ours: Any, theirs: Any) -> str:
    return f"{float((torch.tensor(ours) - theirs).abs().max()):.1e}"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def indirect_objects(workspace: Path, run: str) -> None:
    found = [
        lexiscope(
            workspace, "attribute", run, template.format(*pair, giver=giver), "--answer", other, "--versus", giver
        )
        for template, pair in itertools.product(TEMPLATES, NAMES)
        for giver, other in itertools.permutations(pair)
    ]
    mean = torch.tensor([each["heads"] for each in found]).mean(0)
    difference = sum(each["logit_difference"] for each in found) / len(found)
    print(f"{len(found)} sentences: mean logit difference {difference:.2f}")
    for index in (int(mean.argmax()), int(mean.argmin())):
        print(f"  head {index // 12 + 1}.{index % 12 + 1}: {float(mean.flatten()[index]):+.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--turns", type=int, default=5, help="how often to time each program")
    given = parser.parse_args()
    run = lexiscope(given.workspace, "import", f"hf:{REPOSITORY}")["id"]
    reference = Reference()

    ours = lexiscope(given.workspace, "attribute", run, CLEAN, *TARGET)
    heads, mlps = reference.shares()
    total = sum(map(sum, ours["heads"])) + sum(ours["mlps"]) + ours["embedding"] + ours["bias"]
    print(f"attribution: heads {gap(ours['heads'], heads)}, MLPs {gap(ours['mlps'], mlps)},", end=" ")
    print(f"sum of the shares {abs(total - reference.difference(reference.ids(CLEAN))):.1e}")
    indirect_objects(given.workspace, run)

    patch = partial(lexiscope, given.workspace, "patch", run, CLEAN, CORRUPTED, *TARGET, "--what")
    for what in ("heads", "residual", "mlp"):
        print(f"patching {what}: {gap(patch(what)['patched'], reference.patch(what))}")
    ours = lexiscope(given.workspace, "saliency", run, CLEAN, *TARGET[:2], "--method", "integrated-gradients")
    integral = reference.integrated_gradients(ours["steps"])
    print(f"integrated gradients in {ours['steps']} steps: {gap(ours['scores'], integral)}")

    turns = [(seconds(partial(patch, "heads")), seconds(partial(reference.patch, "heads"))) for _ in range(given.turns)]
    mine, theirs = map(list, zip(*turns, strict=True))
    print(f"144 heads on {reference.ids(CLEAN).shape[1]} tokens: the whole command {min(mine):.2f} s,", end=" ")
    print(f"PyTorch's loop alone {min(theirs):.2f} s; {ratio_text(mine, theirs)} of its time")


if __name__ == "__main__":
    main()
