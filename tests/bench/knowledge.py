"""Sets GPT-2's choices on BLiMP (Warstadt et al. 2020), and its surprisals on a text, beside those of transformers."""

import argparse
import json
import math
import re
import zipfile
from pathlib import Path
from typing import Any

import torch
from peers import lexiscope
from transformers import AutoModelForCausalLM, AutoTokenizer

REPOSITORY = "openai-community/gpt2"


def token_bits(model: Any, ids: list[int]) -> list[float]:
    """The surprisal of each token. Nothing comes before the first, so it has none."""
    with torch.inference_mode():
        logits = model(torch.tensor([ids])).logits[0, :-1]  # (T - 1, V)
        nats = torch.nn.functional.cross_entropy(logits, torch.tensor(ids[1:]), reduction="none")
    return [math.nan, *(nats / math.log(2)).tolist()]


def blimp_pairs(archive: Path, each: int) -> list[tuple[str, str]]:
    with zipfile.ZipFile(archive) as files:
        names = [name for name in files.namelist() if name.startswith("data/") and name.endswith(".jsonl")]
        lines = [json.loads(line) for name in names for line in files.read(name).splitlines()[:each]]
    return [(line["sentence_good"], line["sentence_bad"]) for line in lines]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("archive", type=Path, help="BLiMP.zip")
    parser.add_argument("text", type=Path, help="a text, of which the first 3,000 characters are read")
    parser.add_argument("--pairs", type=int, default=30, help="how many pairs of each of the 67 paradigms")
    given = parser.parse_args()
    run = lexiscope(given.workspace, "import", f"hf:{REPOSITORY}")["id"]
    tokenizer = AutoTokenizer.from_pretrained(REPOSITORY)
    model = AutoModelForCausalLM.from_pretrained(REPOSITORY).eval()

    text = " ".join(given.text.read_text(encoding="utf-8-sig").split())[:3000].strip()
    encoded = tokenizer(text, return_offsets_mapping=True)
    tokens = list(zip(token_bits(model, encoded.input_ids), encoded.offset_mapping, strict=True))
    theirs = [
        sum(bits for bits, (_, end) in tokens if word.start() < end <= word.end())
        for word in re.finditer(r" ?\S+", text)
    ]
    words = lexiscope(given.workspace, "surprisal", run, text)["words"]
    worst = max(abs(word["bits"] - bits) for word, bits in zip(words[1:], theirs[1:], strict=True))
    print(f"surprisal of {len(words)} words in {len(tokens)} tokens: largest difference {worst:.1e} bits")

    ours = lexiscope(
        given.workspace, "eval", run, "--minimal-pairs", given.archive, "--pairs", given.pairs, "--failures"
    )
    failures = {(each["grammatical"], each["ungrammatical"]) for each in ours["failures"]}
    pairs = blimp_pairs(given.archive, given.pairs)
    same = 0
    for pair in pairs:
        good, bad = (sum(token_bits(model, tokenizer.encode(sentence))[1:]) for sentence in pair)
        same += (good < bad) == (tuple(" ".join(sentence.split()) for sentence in pair) not in failures)
    print(f"BLiMP: accuracy {ours['accuracy']:.1%}; the same choice on {same} of {len(pairs)} pairs")


if __name__ == "__main__":
    main()
