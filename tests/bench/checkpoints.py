"""Sets Lexiscope's transformers beside the transformers library.

`agree` imports published models, and `exports` trains small ones and exports them. Both fail unless token ids are equal
and attention, hidden states, logits and probabilities agree within 1e-3, or that share of a value above 1: GPT-2's
states reach 3,000, where floats lie 2.4e-4 apart. A causal model must also write the same greedy text for 64 tokens.
Where float32 itself is less exact than that, as in Pythia, the limit is five times the library's own rounding error.
"""

import argparse
import copy
import random
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch
from peers import flags, lexiscope
from torch import Tensor
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForCausalLM,
    AutoModelForMaskedLM,
    AutoModelForPreTraining,
    AutoTokenizer,
    logging,
)

TOLERANCE = 1e-3
WORDS = "the a dog river bank left because it was tired Paris McDonald's don't I'LL they've unbelievably 1984 3.14"
FRAGMENTS = (
    "café naïve Ångström İstanbul Straße ΟΔΥΣΣΕΥΣ cafe\u0301 ﬁnally ǅ Привет שלום مرحبا हिन्दी Việt",
    "自然语言处理 東京へ行く 한국어 カタカナ ภาษาไทย 𠀀𠀁 ，。 ＡＢＣ１２",
    "🙂 👩\u200d👩\u200d👧 🇳🇴 ❤\ufe0f 👍🏽 ™ €5 ½ x² ① “quoted” — … \ue000 \ufffd",
    "f(x)=x**2; std::vector<int> a_b #include ## <b> $HOME \\n a@b.org /usr/bin ▁ <0x41> Ġ " + "z" * 101,
)
SPACES = (
    "  ",
    "   ",
    "\t",
    "\n",
    "\r\n",
    "\n\n",
    "\u00a0",
    "\u2003",
    "\u3000",
    "\u200b",
    "\u00ad",
    "\x0b",
    "\ufeff",
    "",
)


def varied_texts(count: int, plain: bool = False) -> list[str]:
    """Words mixed with accents, other scripts, emoji, code and odd spaces."""
    chance = random.Random(1)
    texts = []
    for number in range(count):
        unusual = WORDS if plain else FRAGMENTS[number % len(FRAGMENTS)]
        parts = [chance.choice(chance.choice((WORDS, unusual)).split(" ")) for _ in range(chance.randint(2, 7))]
        gaps = [chance.choice(SPACES) if not plain and chance.random() < 0.3 else " " for _ in parts]
        text = "".join(gap + part for gap, part in zip(gaps, parts, strict=True))
        texts.append(text + chance.choice(SPACES) if not plain and number % 5 == 0 else text.lstrip(" "))
    return texts


class Pairing:
    """A run and the same model in transformers, with the worst differences between them so far."""

    def __init__(self, workspace: Path, run: str, source: str) -> None:
        self.workspace, self.run = workspace, run
        config = AutoConfig.from_pretrained(source)
        self.causal = config.model_type in ("gpt2", "gpt_neox", "llama", "mistral", "qwen2", "qwen3")
        self.predicts = "sentence-transformers/" not in source
        masked: Any = AutoModelForPreTraining if config.model_type == "bert" else AutoModelForMaskedLM
        kind: Any = AutoModelForCausalLM if self.causal else masked if self.predicts else AutoModel
        self.model = kind.from_pretrained(source, attn_implementation="eager", dtype=torch.float32).eval()
        self.tokenizer = AutoTokenizer.from_pretrained(source)
        self.wrong_ids = 0
        self.worst = {"attention": 0.0, "states": 0.0, "logits": 0.0, "probabilities": 0.0}
        self.worst_scaled = 0.0

    def ask(self, command: str, *texts: str) -> Any:
        return lexiscope(self.workspace, command, self.run, "--", *texts)

    def note(self, what: str, ours: Any, theirs: Tensor) -> None:
        error = (torch.tensor(ours) - theirs).abs().nan_to_num(float("inf"))
        self.worst[what] = max(self.worst[what], error.max().item())
        self.worst_scaled = max(self.worst_scaled, (error / theirs.abs().clamp(min=1)).max().item())

    def compare(self, *texts: str) -> None:
        encoded = self.tokenizer(*texts, return_tensors="pt")
        ours = self.ask("attention", *texts)
        if ours["ids"] != encoded["input_ids"][0].tolist():
            print(f"  {texts!a}: {ours['ids']} for {encoded['input_ids'][0].tolist()}")
            self.wrong_ids += 1
            return
        theirs = self.model(**encoded, output_attentions=True, output_hidden_states=True)
        self.note("attention", ours["weights"], torch.cat(theirs.attentions))
        self.note("states", self.ask("embed", *texts)["layers"], torch.cat(theirs.hidden_states))
        if "next_sentence" in ours:
            self.note("probabilities", ours["next_sentence"], theirs.seq_relationship_logits[0].softmax(0)[0])
        if self.predicts:
            self.compare_predictions(texts[0] if self.causal else f"{texts[0]} {self.tokenizer.mask_token}.")

    def compare_predictions(self, text: str) -> None:
        ids = self.tokenizer(text, return_tensors="pt")["input_ids"]
        place = -1 if self.causal else ids[0].tolist().index(self.tokenizer.mask_token_id)
        ours = [result["probability"] for result in self.ask("predict", text)["results"]]
        logits = self.model(ids)[0][0, place]
        self.note("probabilities", ours, logits.softmax(0).topk(len(ours)).values)
        self.note("logits", lexiscope(self.workspace, "trace", self.run, "--at=logits", "--", text)["values"], logits)

    def writes_the_same(self, prompt: str = "The history of the city begins") -> bool:
        given = self.tokenizer(prompt, return_tensors="pt")
        theirs = self.model.generate(**given, max_new_tokens=64, do_sample=False)[0]
        ours = lexiscope(self.workspace, "generate", self.run, prompt, *flags(decoder="greedy", tokens=64))
        same = bool(ours["whole"] == self.tokenizer.decode(theirs, skip_special_tokens=True))
        print(f"  the greedy text of {len(ours['tokens'])} tokens is {'the same' if same else 'different'}")
        return same

    def agrees(self, name: str, texts: list[str]) -> bool:
        inputs: list[tuple[str, ...]] = [
            (text, texts[i - 1]) if i % 4 == 3 and not self.causal else (text,) for i, text in enumerate(texts)
        ]
        for each in inputs:
            self.compare(*each)
        errors = ", ".join(f"{what} {error:.1e}" for what, error in self.worst.items())
        errors += f"; scaled {self.worst_scaled:.1e}"
        print(f"{name}: ids equal on {len(texts) - self.wrong_ids} of {len(texts)}; {errors}", flush=True)
        return self.wrong_ids == 0 and (self.worst_scaled < TOLERANCE or self.worst_scaled < 5 * self.own_error(inputs))

    def own_error(self, inputs: list[tuple[str, ...]]) -> float:
        """How far the library's attention weights and hidden states in float32 are from its own in float64."""
        exact = copy.deepcopy(self.model).double()
        worst = 0.0
        for texts in inputs:
            given = self.tokenizer(*texts, return_tensors="pt")
            both = [each(**given, output_attentions=True, output_hidden_states=True) for each in (self.model, exact)]
            for part in ("attentions", "hidden_states"):
                single, double = (torch.cat(each[part]) for each in both)
                worst = max(worst, ((single - double).abs() / double.abs().clamp(min=1)).max().item())
        print(f"  transformers in float32 is itself {worst:.1e} from transformers in float64")
        return worst


def agree(workspace: Path, sources: list[str], count: int) -> bool:
    results = []
    known = [row["source"] for row in lexiscope(workspace, "checkpoints") if not row["about"].startswith("Tuned")]
    for source in sources or known:
        run = lexiscope(workspace, "import", source)
        pairing = Pairing(workspace, run["id"], source.removeprefix("hf:"))
        results.append(pairing.agrees(source, varied_texts(count)))
        results.append(not pairing.causal or pairing.writes_the_same())
    return all(results)


def exports(workspace: Path, count: int) -> bool:
    results = []
    for model, settings in (
        ("bert", flags()),
        ("bert", flags(positions="sinusoidal", objective="masked", fold_case=False)),
        ("gpt", flags(tokenizer="bpe", context=128)),
        ("gpt", flags(tokenizer="wordpiece", positions="none")),
        ("gpt", flags(tokenizer="chars", positions="sinusoidal", context=128)),
        ("gpt", flags(tokenizer="whitespace", tie=False)),
        ("gpt", flags()),
        ("gpt", flags(preset="llama", tokenizer="bpe", context=128)),
        ("gpt", flags(preset="llama", biases=True, kv_heads=0, tie=False)),
    ):
        run = lexiscope(
            workspace, "train", model, "--corpus=builtin:prose-valid", *flags(steps=100, batch=8), *settings
        )
        folder = workspace / run["id"]
        lexiscope(workspace, "export", run["id"], "--format=huggingface", "--out", folder)
        # A gpt trained here turns line ends into end marks, which its exported tokeniser does not.
        texts = varied_texts(count, plain=model == "gpt")
        results.append(Pairing(workspace, run["id"], str(folder)).agrees(" ".join((model, *settings)), texts))
    return all(results)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("agree", "exports"))
    parser.add_argument("sources", nargs="*", help="folders or hf:OWNER/NAME; the known checkpoints if there are none")
    parser.add_argument("--texts", type=int, default=200)
    given = parser.parse_args()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    torch.set_flush_denormal(True)
    with tempfile.TemporaryDirectory() as name, torch.inference_mode():
        right = (
            agree(Path(name), given.sources, given.texts) if given.job == "agree" else exports(Path(name), given.texts)
        )
    return int(not right)


if __name__ == "__main__":
    sys.exit(main())
