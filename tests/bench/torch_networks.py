"""Lexiscope's LSTM and GPT, written in PyTorch. `stored` maps the names of Lexiscope's tensors to their weights."""

import torch
from torch import Tensor, nn
from torch.nn import functional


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
