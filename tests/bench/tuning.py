"""Sets fine-tuning beside the transformers library.

`gradients` takes one step with each head, and fails unless every gradient is within 1e-4 of PyTorch's. `agree` imports
three tuned models, and fails unless their answers are equal. `speed` times DistilBERT's steps in both, in turn.
"""

import argparse
import gzip
import json
import math
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import transformers
from peak_arithmetic import peak_gigaflops, processor_has
from peers import flags, lexiscope, ratio_text
from torch import Tensor
from torch.nn.functional import cross_entropy, mse_loss

Rows = list[dict[str, Any]]
Loss = Callable[[Any, Any, dict[str, Any]], Tensor]
SENTENCE = "the unbelievably small dog chased a heron across Wolverhampton before it finally rained"
WORDS = SENTENCE.split()
LANGUAGE_WEIGHT = 0.5


def write_rows(path: Path, rows: Rows) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def made_up(kind: str, count: int = 12) -> Rows:
    def said(first: int) -> str:
        return " ".join(WORDS[(first + 5 * i) % len(WORDS)] for i in range(3 + first % 4))

    def example(i: int) -> dict[str, Any]:
        standardised = (i - (count - 1) / 2) / math.sqrt((count**2 - 1) / 12)
        words = said(i).split()
        examples: dict[str, dict[str, Any]] = {
            "text": {"text": said(i), "label": i % 3},
            "pair": {"text1": said(i), "text2": said(i + 2), "label": i % 3},
            "number": {"text1": said(i), "text2": said(i + 2), "label": standardised},
            "choices": {"text": said(i), "choice1": said(i + 1), "choice2": said(i + 2), "label": i % 2},
            "tags": {"tokens": words[:3], "tags": [(i + j) % 3 for j in range(3)]},
            "span": {"question": said(i + 1), "context": said(i), "answer": " ".join(words[1:3])},
        }
        return examples[kind]

    return [example(i) for i in range(count)]


def bert_loss(model: Any, tokenizer: Any, row: dict[str, Any]) -> Tensor:
    if "tags" in row:
        given = tokenizer(row["tokens"], is_split_into_words=True, return_tensors="pt")
        labels = torch.full_like(given["input_ids"], -100)
        labels[0, [given.word_to_tokens(i).start for i in range(len(row["tags"]))]] = torch.tensor(row["tags"])
        targets = {"labels": labels}
    elif "answer" in row:
        given = tokenizer(row["question"], row["context"], return_tensors="pt")
        start = row["context"].index(row["answer"])
        ends = (given.char_to_token(place, sequence_index=1) for place in (start, start + len(row["answer"]) - 1))
        targets = dict(zip(("start_positions", "end_positions"), (torch.tensor([end]) for end in ends), strict=True))
    elif "choice1" in row:
        both = tokenizer([row["text"]] * 2, [row["choice1"], row["choice2"]], padding=True, return_tensors="pt")
        given, targets = {name: value[None] for name, value in both.items()}, {"labels": torch.tensor([row["label"]])}
    else:
        given = tokenizer(*(row[name] for name in row if name != "label"), return_tensors="pt")
        targets = {"labels": torch.tensor([row["label"]])}
    loss: Tensor = model(**given, **targets).loss
    return loss


def gpt_loss(model: Any, tokenizer: Any, row: dict[str, Any]) -> Tensor:
    texts = [row[name] for name in row if name != "label"]
    numeric = isinstance(row["label"], float)
    sequences = [[texts[0], each] for each in texts[1:]] if len(texts) == 3 else [texts, texts[::-1]][: 1 + numeric]
    table = model.transformer.wte.weight[:-3]
    scores, surprises = [], []
    for sequence in sequences:
        ids = tokenizer(*sequence, return_tensors="pt")["input_ids"]
        output = model(ids, output_hidden_states=True)
        words = ids[0, 1:] < len(table)
        scores.append(output.logits)
        surprises.append(
            cross_entropy(output.hidden_states[-1][0, :-1][words] @ table.T, ids[0, 1:][words], reduction="none")
        )
    label = torch.tensor([row["label"]])
    task = mse_loss(torch.cat(scores).sum()[None], label) if numeric else cross_entropy(torch.cat(scores, 1), label)
    return task + LANGUAGE_WEIGHT * torch.cat(surprises).mean()


def exported(workspace: Path, run: str, epoch: int) -> tuple[Any, Any]:
    folder = workspace / f"epoch-{epoch}"
    shutil.rmtree(folder, ignore_errors=True)
    lexiscope(workspace, "export", run, "--format=huggingface", "--epoch", epoch, "--out", folder)
    kind = getattr(transformers, transformers.AutoConfig.from_pretrained(folder).architectures[0])
    model, report = kind.from_pretrained(folder, output_loading_info=True)
    if report["missing_keys"] or report["unexpected_keys"]:
        raise RuntimeError(report)
    return model.eval(), transformers.AutoTokenizer.from_pretrained(folder)


def gradient_error(workspace: Path, base: str, kind: str, loss: Loss) -> float:
    """With plain SGD at rate 1, a step subtracts the gradient."""
    rows = made_up(kind)
    plain = flags(optimizer="sgd", lr=1, schedule="constant", warmup=0, clip=0, weight_decay=0, dropout=0)
    once = flags(steps=1, batch=len(rows), snapshots=2, holdout=0, lm_weight=LANGUAGE_WEIGHT)
    task = write_rows(workspace / "task.jsonl", rows)
    run = lexiscope(workspace, "train", "finetune", "--base", base, "--task", task, *plain, *once)["id"]
    (model, tokenizer), (after, _) = exported(workspace, run, 0), exported(workspace, run, 1)
    lexiscope(workspace, "delete", run, "--yes")
    torch.autograd.backward(torch.stack([loss(model, tokenizer, row) for row in rows]).mean())
    pairs = zip(model.parameters(), after.parameters(), strict=True)
    error = max((before - stepped - before.grad).abs().max().item() for before, stepped in pairs)
    largest = max(each.grad.abs().max() for each in model.parameters())
    print(f"{base}, {kind}: {error:.1e} in gradients up to {largest:.2f}", flush=True)
    return float(error)


def gradients(workspace: Path, sources: list[str]) -> bool:
    errors = []
    for source in sources:
        run = lexiscope(workspace, "import", source)
        causal = run["settings"]["architecture"] == "gpt2"
        for kind in ("text", "pair", "number", "choices", "tags", "span")[: 4 if causal else 6]:
            errors.append(gradient_error(workspace, run["name"], kind, gpt_loss if causal else bert_loss))
    return max(errors) < 1e-4


def sentiment(model: Any, tokenizer: Any, row: dict[str, Any]) -> tuple[str, float]:
    best = model(**tokenizer(row["text"], return_tensors="pt")).logits[0].softmax(0).max(0)
    return model.config.id2label[best.indices.item()], best.values.item()


def entities(model: Any, tokenizer: Any, row: dict[str, Any]) -> tuple[str, float]:
    words = row["tokens"]
    given = tokenizer(words, is_split_into_words=True, return_tensors="pt")
    best = model(**given).logits[0, [given.word_to_tokens(i).start for i in range(len(words))]].softmax(1).max(1)
    tagged = (f"{word}/{model.config.id2label[tag]}" for word, tag in zip(words, best.indices.tolist(), strict=True))
    return " ".join(tagged), best.values.min().item()


def span(model: Any, tokenizer: Any, row: dict[str, Any]) -> tuple[str, float]:
    """The likeliest of up to 30 tokens in any window, widened to whole words."""
    windows = {"truncation": "only_second", "max_length": 384, "stride": 128, "return_overflowing_tokens": True}
    given = tokenizer(row["question"], row["context"], **windows)
    found = []
    for window in given.encodings:
        output = model(torch.tensor([window.ids]))
        outside = torch.tensor([i > 0 and part != 1 for i, part in enumerate(window.sequence_ids)])
        starts, ends = (
            each[0].masked_fill(outside, -math.inf).softmax(0) for each in (output.start_logits, output.end_logits)
        )
        both = starts[1:].outer(ends[1:]).triu().tril(29)
        first, last = (window.word_ids[1 + each] for each in divmod(int(both.argmax()), len(both)))
        found.append(
            (row["context"][window.word_to_chars(first, 1)[0] : window.word_to_chars(last, 1)[1]], both.max().item())
        )
    return max(found, key=lambda each: each[1])


def sentences(path: Path) -> Rows:
    return [{"text": line[2:], "label": int(line[0])} for line in path.read_text().splitlines()]


def plain_text(path: Path) -> str:
    return (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()


def agree(workspace: Path, sst2: Path, conll: Path, squad: Path, count: int = 300) -> bool:
    tagged = [[line.split()[0] for line in part.splitlines()] for part in plain_text(conll).strip().split("\n\n")]
    passages = [each for article in json.loads(plain_text(squad))["data"] for each in article["paragraphs"]]
    questions = [
        {"question": each["question"].strip(), "context": part["context"]} for part in passages for each in part["qas"]
    ]
    right = True
    for name, rows, answer in (
        ("distilbert/distilbert-base-uncased-finetuned-sst-2-english", sentences(sst2), sentiment),
        (
            "dslim/bert-base-NER",
            [{"tokens": each, "tags": each} for each in tagged if each != ["-DOCSTART-"]],
            entities,
        ),
        ("distilbert/distilbert-base-cased-distilled-squad", questions, span),
    ):
        some = rows[:: len(rows) // count][:count]
        run = lexiscope(workspace, "import", f"hf:{name}")["id"]
        ours = lexiscope(workspace, "label", run, "--file", write_rows(workspace / "rows.jsonl", some))["results"]
        model = getattr(transformers, transformers.AutoConfig.from_pretrained(name).architectures[0]).from_pretrained(
            name
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        with torch.inference_mode():
            pairs = list(zip(ours, (answer(model, tokenizer, row) for row in some), strict=True))
        equal = sum(own["predicted"] == label for own, (label, _) in pairs)
        gap = max(abs(own["probability"] - chance) for own, (_, chance) in pairs)
        print(f"{name}: {equal} of {len(some)} answers equal, probabilities within {gap:.1e}", flush=True)
        right = right and equal == len(some)
    return right


def torch_step(model: Any, optimizer: Any, rows: Rows, tokenizer: Any, bfloat16: bool) -> float:
    """Returns the tokens a second of one step, not counting padding."""
    given = tokenizer([row["text"] for row in rows], padding=True, return_tensors="pt")
    start = time.perf_counter()
    optimizer.zero_grad()
    with torch.autocast("cpu", enabled=bfloat16):
        loss = model(**given, labels=torch.tensor([row["label"] for row in rows])).loss
    loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
    optimizer.step()
    return float(given["attention_mask"].sum().item() / (time.perf_counter() - start))


def speed(workspace: Path, sst2: Path, turns: int = 3, batch: int = 32, steps: int = 8) -> bool:
    """Each turn repeats one batch of sentences of one length, which spares PyTorch all padding, as grouping by length
    nearly does. Neither program's first step is timed, since it touches all memory for the first time or compiles."""
    name = "distilbert/distilbert-base-uncased"
    base = lexiscope(workspace, "import", f"hf:{name}")["id"]
    model = transformers.AutoModelForSequenceClassification.from_pretrained(name).train()
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    optimizer = torch.optim.AdamW(model.parameters(), 5e-5, fused=True)
    by_length = sorted(sentences(sst2), key=lambda row: len(tokenizer(row["text"])["input_ids"]))
    rows = by_length[len(by_length) // 2 :][:batch]
    task = (
        "--task",
        write_rows(workspace / "task.jsonl", rows),
        *flags(steps=steps, batch=batch, validations=1, holdout=0),
    )
    modes = {
        f"{how}, {'bfloat16' if rounds else 'float32'}": (network, rounds)
        for how, network in (("eager", model), ("compiled", torch.compile(model)))
        for rounds in ((False, True) if processor_has("avx512_bf16") else (False,))
    }
    ours: list[float] = []
    theirs: dict[str, list[float]] = {mode: [] for mode in modes}
    for _ in range(turns):
        run = lexiscope(workspace, "train", "finetune", "--base", base, *task)["id"]
        first, *_, last = lexiscope(workspace, "curves", run)["train/loss"]
        ours.append((last["step"] - first["step"]) / (last["seconds"] - first["seconds"]))
        lexiscope(workspace, "delete", run, "--yes")
        for mode, (network, rounds) in modes.items():
            rates = [torch_step(network, optimizer, rows, tokenizer, rounds) for _ in range(4)]
            theirs[mode].append(statistics.fmean(rates[1:]))
    best = max(theirs, key=lambda mode: statistics.median(theirs[mode]))
    others = "; ".join(f"{mode} {statistics.median(rates):.0f}" for mode, rates in theirs.items())
    print(f"{statistics.median(ours):.0f} tokens/s. PyTorch: {others}. {ratio_text(ours, theirs[best])} {best}")
    # Of the last block, three quarters run on [CLS] alone. A weight takes 6 operations for each token.
    weights = (model.config.n_layers - 0.75) * 12 * model.config.dim**2
    rounds = processor_has("avx512_bf16")
    peak = peak_gigaflops("bfloat16" if rounds else "avx512" if processor_has("avx512f") else "int16", 2)
    print(f"That is {6 * weights * statistics.median(ours) / 1e9 / peak:.0%} of the peak of {peak:.0f} GFLOP/s.")
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("gradients", "agree", "speed"))
    parser.add_argument("sources", nargs="+", help="models; or SST-2, CoNLL-2003 and SQuAD; or SST-2")
    given = parser.parse_args()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_flush_denormal(True)
    files = [Path(each) for each in given.sources]
    with tempfile.TemporaryDirectory() as name:
        if given.job == "gradients":
            return int(not gradients(Path(name), given.sources))
        return int(
            not (
                agree(Path(name), files[0], files[1], files[2]) if given.job == "agree" else speed(Path(name), files[0])
            )
        )


if __name__ == "__main__":
    sys.exit(main())
