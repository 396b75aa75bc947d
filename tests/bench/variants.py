"""Checks unusual checkpoints against transformers: imports by their ids and answers, and exports by loading them there.

Usage: variants.py. It needs torch, transformers and sentence-transformers, and writes its own tiny checkpoints.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch
import transformers as hf
from sentence_transformers import SentenceTransformer
from tokenizers import ByteLevelBPETokenizer

CLI = Path(__file__).resolve().parents[2] / "build/release/bin/lexiscope-cli"
LINES = ["Anna said the soup was cold, (in Oslo).", "das ist schön 日本語", "the rye bread rises slowly"]
TEXTS = [*LINES, "Sourdough and SOURDOUGH <URL> at 12 ...", " soup<URL>soup", "कुल कल"]
WORDS = "anna said the soup was cold , ( in oslo ) . das ist schön schon 日本語 日 本 語 rye bread ##s Anna"
SIZES = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
SIZES |= {"max_position_embeddings": 96}


class Trial:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.failures = 0
        (folder / "texts.tsv").write_text("text\tlabel\n" + "".join(f"{t}\tc{i % 2}\n" for i, t in enumerate(LINES)))
        (folder / "tags.conll").write_text("Anna B-PER\nsaid O\nthe O\nsoup O\n\nin O\nOslo B-LOC\n")
        (folder / "corpus.txt").write_text("\n".join(TEXTS * 30))

    def ask(self, *arguments: object) -> Any:
        command = [str(each) for each in (CLI, "--workspace", self.folder / "workspace", "--json", *arguments)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise RuntimeError(done.stderr)
        return json.loads(done.stdout)

    def report(self, name: str, ours: Any, theirs: Any) -> None:
        exact = not isinstance(theirs, torch.Tensor)
        same = ours == theirs if exact else torch.allclose(torch.tensor(ours), theirs, atol=2e-4)
        self.failures += not same
        print(f"{'ok  ' if same else 'FAIL'} {name}" + ("" if same else f"\n  ours:   {ours}\n  theirs: {theirs}"))

    def make(self, name: str, model: Any, pieces: str, config: dict[str, Any], added: bool = False) -> Path:
        """`pieces` is "wordpiece", or the special tokens of byte pairs with spaces between them."""
        path = self.folder / name
        for weight in model.parameters():
            torch.nn.init.normal_(weight, std=0.3)
        model.save_pretrained(path)
        if pieces == "wordpiece":
            (path / "vocab.txt").write_text("\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS.split()]))
        else:
            pairs = ByteLevelBPETokenizer()
            pairs.train_from_iterator(LINES * 2, vocab_size=320, special_tokens=pieces.split(), show_progress=False)
            pairs.save_model(str(path))
        (path / "tokenizer_config.json").write_text(json.dumps(config))
        if added:
            tokenizer = hf.AutoTokenizer.from_pretrained(path)
            tokenizer.add_tokens(["Sourdough", "<URL>"])
            tokenizer.save_pretrained(path)
        self.ask("import", path, "--name", name)
        self.same_ids(f"{name}: ids", name, path)
        return path

    def same_ids(self, label: str, run: str, path: Path) -> None:
        tokenizer = hf.AutoTokenizer.from_pretrained(path)
        ours = [self.ask("tokenize", run, "--", text)["ids"] for text in TEXTS]
        # BERT's tokeniser closes a text with [SEP], which a GPT that is to continue the text must not see.
        end = -1 if run == "gpt pieces" else None
        self.report(label, ours, [tokenizer(text)["input_ids"][:end] for text in TEXTS])

    def same_guess(self, run: str, path: Path) -> None:
        tokenizer = hf.AutoTokenizer.from_pretrained(path)
        # Releases of transformers differ on whether a mask takes the space before it, where the files do not say.
        text = f"the{tokenizer.mask_token} was cold"
        inputs = tokenizer(text, return_tensors="pt")
        place = inputs["input_ids"][0].tolist().index(tokenizer.mask_token_id)
        theirs = hf.AutoModelForMaskedLM.from_pretrained(path)(**inputs).logits[0, place].softmax(-1).topk(5).values
        ours = self.ask("predict", run, text, "-k", 5)["results"]
        self.report(f"{run}: guesses", [each["probability"] for each in ours], theirs)

    def export(self, base: str, task: str) -> tuple[str, Path]:
        run = f"{base} on {task}"
        self.ask("train", "finetune", "--base", base, "--task", self.folder / task, "--steps", 2, "--name", run)
        self.ask("export", run, "--format", "huggingface", "--out", self.folder / run)
        return run, self.folder / run

    def same_classes(self, base: str) -> None:
        run, path = self.export(base, "texts.tsv")
        if "gpt" not in base:  # a tuned GPT has marks around its text, which tokenize does not show
            self.same_ids(f"{run}: exported ids", run, path)
        classify = hf.pipeline("text-classification", str(path), top_k=None)
        theirs = torch.tensor([classify(text)[0][0]["score"] for text in TEXTS])
        ours = [self.ask("label", run, "--", text)["results"][0]["probability"] for text in TEXTS]
        self.report(f"{run}: exported answers", ours, theirs)

    def same_tags(self, base: str) -> None:
        run, path = self.export(base, "tags.conll")
        words = ["Anna", "said", "the", "soup"]
        inputs = hf.AutoTokenizer.from_pretrained(path)(words, is_split_into_words=True, return_tensors="pt")
        chances = hf.AutoModelForTokenClassification.from_pretrained(path)(**inputs).logits[0].softmax(-1)
        theirs = chances[[inputs.word_ids().index(word) for word in range(len(words))]].max(-1).values
        ours = [each["probability"] for each in self.ask("label", run, " ".join(words))["results"]]
        self.report(f"{run}: exported tags", ours, theirs)

    def same_span(self, run: str, path: Path) -> None:
        question = "was the soup cold"
        inputs = hf.AutoTokenizer.from_pretrained(path)(question, LINES[0], return_tensors="pt")
        outputs = hf.AutoModelForQuestionAnswering.from_pretrained(path)(**inputs)
        rows = [0] + [row for row, text in enumerate(inputs.sequence_ids()) if text == 1]
        start, end = (logits[0, rows].softmax(-1)[1:] for logits in (outputs.start_logits, outputs.end_logits))
        ours = self.ask("label", run, question, LINES[0])["results"][0]["probability"]
        self.report(f"{run}: span", ours, torch.outer(start, end).triu().tril(29).max())

    def same_sentence(self, mode: str) -> None:
        path = self.make(f"{mode} pooling", hf.BertModel(hf.BertConfig(vocab_size=40, **SIZES)), "wordpiece", {})
        kinds = {"": "Transformer", "1_Pooling": "Pooling"}
        modules = [
            {"idx": i, "name": str(i), "path": folder, "type": f"sentence_transformers.models.{kind}"}
            for i, (folder, kind) in enumerate(kinds.items())
        ]
        (path / "modules.json").write_text(json.dumps(modules))
        (path / "1_Pooling").mkdir()
        modes = {f"pooling_mode_{each}": each.startswith(mode) for each in ("cls_token", "mean_tokens", "max_tokens")}
        (path / "1_Pooling/config.json").write_text(json.dumps({"word_embedding_dimension": 16, **modes}))
        theirs = SentenceTransformer(str(path)).encode(LINES[0], normalize_embeddings=True, convert_to_tensor=True)
        self.report(f"{mode} pooling", self.ask("embed", self.ask("import", path)["id"], LINES[0])["sentence"], theirs)


def try_all(trial: Trial) -> None:
    marks = "<s> <pad> </s> <unk> <mask>"

    def bert(**more: Any) -> Any:
        return hf.BertForMaskedLM(hf.BertConfig(vocab_size=40, **SIZES, **more))

    def roberta(kind: Any = hf.RobertaForMaskedLM, **more: Any) -> Any:
        return kind(hf.RobertaConfig(vocab_size=330, **SIZES, **more))

    def gpt() -> Any:
        return hf.GPT2LMHeadModel(hf.GPT2Config(vocab_size=330, n_positions=96, n_embd=16, n_layer=1, n_head=2))

    accents = {"do_lower_case": True, "strip_accents": False, "tokenize_chinese_chars": False}
    trial.same_guess("untied bert", trial.make("untied bert", bert(tie_word_embeddings=False), "wordpiece", {}))
    trial.make("bert with accents", bert(), "wordpiece", accents, added=True)
    trial.make("cased bert", bert(), "wordpiece", {"do_lower_case": False}, added=True)
    trial.same_guess("roberta", trial.make("roberta", roberta(), marks, {}, added=True))
    trial.same_guess("untied roberta", trial.make("untied roberta", roberta(tie_word_embeddings=False), marks, {}))
    first = "<pad> <s> </s> <unk> <mask>"
    trial.same_guess("padding first", trial.make("padding first", roberta(pad_token_id=0), first, {}))
    mixed = {"tokenizer_class": "BertTokenizer"}
    trial.same_guess("roberta pieces", trial.make("roberta pieces", roberta(pad_token_id=0), "wordpiece", mixed))
    answerer = roberta(hf.RobertaForQuestionAnswering)
    trial.same_span("answerer", trial.make("answerer", answerer, marks, {"add_prefix_space": True}))
    trial.make("gpt", gpt(), "<|endoftext|>", {"add_prefix_space": True}, added=True)
    trial.make("gpt pieces", gpt(), "wordpiece", mixed)
    own = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<s>"}
    trial.make("gpt with marks", gpt(), "<s> </s>", own)
    trial.make("gpt with bos", gpt(), "<s> </s>", {**own, "add_bos_token": True})
    for base in ("bert with accents", "cased bert", "roberta", "padding first", "roberta pieces", "gpt", "gpt pieces"):
        trial.same_classes(base)
    for base in ("roberta", "cased bert"):
        trial.same_tags(base)
    for mode in ("cls", "mean", "max"):
        trial.same_sentence(mode)
    trial.ask("train", "bert", "--corpus", trial.folder / "corpus.txt", "--steps", 2, "--dim", 16, "--name", "own")
    trial.ask("export", "own", "--format", "huggingface", "--out", trial.folder / "own")
    trial.same_ids("own: exported ids", "own", trial.folder / "own")
    trial.same_guess("own", trial.folder / "own")


def main() -> None:
    torch.manual_seed(1)
    torch.set_grad_enabled(False)
    hf.logging.set_verbosity_error()
    hf.logging.disable_progress_bar()
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(Path(folder))
        try_all(trial)
    sys.exit(1 if trial.failures else 0)


if __name__ == "__main__":
    main()
