"""Writes tests/fixtures/architectures.json: what transformers computes for a tiny model of each architecture.

A tensor's values follow from its name, so the fixture holds only each model's config.json, the names and shapes under
which transformers saved its tensors, and the results. tests/support/tiny_architecture.cpp makes the same values.
"""

import json
import tempfile
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import load_file, save_file
from torch import Tensor

IDS = [11, 7, 8, 2, 3, 9, 15, 8, 6, 7, 1, 4, 10, 3, 2, 8, 7, 5, 9, 13]
SIZES = {
    "vocab_size": 20,
    "hidden_size": 16,
    "intermediate_size": 12,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "max_position_embeddings": 32,
    "pad_token_id": 1,
    "bos_token_id": 11,
    "eos_token_id": 11,
}
GROUPED = {"num_key_value_heads": 2}
SLOWED = {
    "rope_type": "llama3",
    "rope_theta": 50.0,
    "factor": 4.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 30,
}
MODERN = {"local_attention": 6, "cls_token_id": 11, "sep_token_id": 13}
VARIANTS: dict[str, tuple[str, dict[str, Any]]] = {
    "llama": ("LlamaForCausalLM", GROUPED | {"tie_word_embeddings": True}),
    "llama 3": ("LlamaForCausalLM", {"rope_parameters": SLOWED, "head_dim": 8, "num_key_value_heads": 1}),
    "llama with biases": (
        "LlamaForCausalLM",
        {"attention_bias": True, "mlp_bias": True, "rope_parameters": {"rope_type": "linear", "factor": 2.0}},
    ),
    "mistral": ("MistralForCausalLM", GROUPED | {"sliding_window": 5}),
    "qwen2": ("Qwen2ForCausalLM", GROUPED | {"use_sliding_window": True, "sliding_window": 4, "max_window_layers": 1}),
    "qwen3": ("Qwen3ForCausalLM", GROUPED | {"head_dim": 6}),
    "gpt_neox": ("GPTNeoXForCausalLM", {"num_attention_heads": 1}),
    "gpt_neox in series": ("GPTNeoXForCausalLM", {"use_parallel_residual": False, "rotary_pct": 1.0}),
    "xlm-roberta": ("XLMRobertaForMaskedLM", {"type_vocab_size": 1, "pad_token_id": 12, "max_position_embeddings": 40}),
    "mpnet": ("MPNetForMaskedLM", {}),
    "modernbert": ("ModernBertForMaskedLM", MODERN),
}


def values_for(name: str, shape: list[int]) -> Tensor:
    """Multiples of 1/64 in [-1, 1], which all three types of float hold exactly."""
    state = 0
    for byte in name.encode():
        state = (state * 31 + byte) % 2**32
    values = []
    for _ in range(torch.Size(shape).numel()):
        state = (state * 1664525 + 1013904223) % 2**32
        values.append(((state >> 16) % 129 - 64) / 64)
    return torch.tensor(values).reshape(shape)


def describe(class_name: str, options: dict[str, Any], folder: Path) -> dict[str, Any]:
    kind = getattr(transformers, class_name)
    kind(kind.config_class(**(SIZES | options))).save_pretrained(folder)
    shapes = {name: list(tensor.shape) for name, tensor in load_file(folder / "model.safetensors").items()}
    tensors = {name: values_for(name, shape) for name, shape in shapes.items()}
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    model = kind.from_pretrained(folder, attn_implementation="eager").eval()
    # MPNet gives a padding token no position, and a text never has one.
    ids = [2 if token == model.config.pad_token_id else token for token in IDS]
    output = model(torch.tensor([ids]), output_attentions=True)
    return {
        "config": json.loads((folder / "config.json").read_text()),
        "shapes": shapes,
        "ids": ids,
        "logits": [round(logit, 5) for logit in output.logits[0, -1].tolist()],
        "attention": [round(weight, 6) for weight in output.attentions[-1][0, -1, -2].tolist()],
    }


def main() -> None:
    lines = []
    for name, (class_name, options) in VARIANTS.items():
        with tempfile.TemporaryDirectory() as folder, torch.no_grad():
            model = describe(class_name, options, Path(folder))
        lines.append(f"{json.dumps(name)}: {json.dumps(model, separators=(',', ':'))}")
    (Path(__file__).resolve().parents[1] / "fixtures/architectures.json").write_text(
        "{\n" + ",\n".join(lines) + "\n}\n"
    )


if __name__ == "__main__":
    main()
