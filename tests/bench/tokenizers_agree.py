"""Sets Lexiscope's tokenisers and chat beside the transformers library, and fails on any difference.

`ids` compares token ids on lines in ten languages with code, emoji and odd spaces, for published models. `kinds` does
the same for small tokenisers that are trained here in the styles of Llama 2, Mistral, Llama 3, Qwen2 and others.
`fixtures` writes those tokenisers, with transformers' ids for a few lines, to tests/fixtures/tokenizers. `chat`
compares the tokens of a prompt in its chat template, and those of the greedy reply.
"""

import argparse
import io
import json
import random
import sys
import tempfile
from pathlib import Path
from typing import Any

import sentencepiece
import torch
from checkpoints import FRAGMENTS, SPACES
from peers import lexiscope
from sentencepiece import sentencepiece_model_pb2
from tokenizers import AddedToken, Regex, Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModel, AutoModelForCausalLM, AutoTokenizer, logging

PUBLISHED = (
    "hf:HuggingFaceTB/SmolLM2-135M",
    "hf:HuggingFaceTB/SmolLM2-135M-Instruct",
    "hf:EleutherAI/pythia-70m",
    "hf:FacebookAI/xlm-roberta-base",
    "hf:sentence-transformers/all-mpnet-base-v2",
    "hf:answerdotai/ModernBERT-base",
)
SENTENCES = (
    "The ferry didn't leave until 10:45, so we'd walked 12,000 steps by noon. THEY'RE unbelievably patient!",
    "Über die Brücke fährt täglich eine Straßenbahn, und die Fußgänger grüßen höflich zurück.",
    "L'été dernier, où étiez-vous ? « À la campagne », répondit sa sœur, déjà prête à partir.",
    "¿Cuántos años tiene el niño que cruzó la montaña? ¡Nadie lo sabía en 1998!",
    "Вчера вечером шёл сильный дождь, и мы остались дома читать «Мёртвые души».",
    "ذهب الطالب إلى المكتبة صباحًا، وقرأ ٣ كتب عن تاريخ اللغة.",
    "बच्चे सुबह नदी के किनारे खेल रहे थे और उन्होंने १२ नावें गिनीं।",
    "今天早上下了大雨， 我们只好坐地铁去图书馆， 路上花了４５分钟。",
    "昨日は友達と駅前のカフェで ｺｰﾋｰを飲みながら、 旅行の計画を立てました。",
    "어제 저녁에 친구와 함께 한강을 따라 5킬로미터를 걸었습니다.",
)
CODE = (
    "def area(r):\n    return 3.14159 * r ** 2  # m²\n",
    "for (int i = 0; i < 1024; ++i) {\n\tsum += a[i];\r\n}",
    '{"key": [1,   20,\n\n300], "url": "https://example.org/?q=a%20b"}',
    "if x:\n" + " " * 27 + "pass\n\n\n",
)
CONVERSATIONS = (
    ("", ["What is the capital of France, and what is it known for?"]),
    ("You answer like a pirate.", ["Explain in a few sentences why the sky is blue."]),
    ("", ["Name a colour.", "Blue.", "Now write a short poem about it, with 3 emoji 🙂"]),
)
BATCH = 50


def mixed_lines(count: int, special: list[str]) -> list[str]:
    """Stretches of sentences in ten languages, mixed with code, emoji, odd spaces and a tokeniser's special tokens."""
    chance = random.Random(1)
    lines = []
    for number in range(count):
        words = SENTENCES[number % len(SENTENCES)].split(" ")
        first = chance.randrange(len(words))
        parts = words[first : first + chance.randint(2, 12)]
        for _ in range(chance.randint(0, 4)):
            others = chance.choice((*(each.split(" ") for each in FRAGMENTS), CODE, special or CODE))
            parts.insert(chance.randint(0, len(parts)), chance.choice(others))
        line = "".join((chance.choice(SPACES) if chance.random() < 0.2 else " ") + part for part in parts)
        lines.append(line + chance.choice(SPACES) if number % 7 == 0 else line.lstrip(" "))
    return lines


def ids_agree(workspace: Path, source: str) -> bool:
    run = lexiscope(workspace, "import", source)["id"]
    tokenizer = AutoTokenizer.from_pretrained(source.removeprefix("hf:"))
    lines = mixed_lines(1000, sorted(tokenizer.all_special_tokens))

    def same(text: str) -> bool:
        return bool(lexiscope(workspace, "tokenize", run, "--", text)["ids"] == tokenizer(text)["input_ids"])

    # No token reaches across a special one, so one command checks many lines. A batch that differs is taken apart.
    gap = tokenizer.eos_token or tokenizer.sep_token
    batches = [lines[first : first + BATCH] for first in range(0, len(lines), BATCH)]
    failed = [batch for batch in batches if not same(gap.join(batch))]
    wrong = [line for batch in failed for line in batch if not same(line)]
    for line in wrong[:5]:
        print(f"  {line!a}")
    print(f"{source}: ids equal on {len(lines) - len(wrong)} of {len(lines)} lines", flush=True)
    return not failed


def trained_sentencepiece(size: int, **options: object) -> Any:
    proto = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(mixed_lines(300, [])),
        model_writer=proto,
        vocab_size=size,
        hard_vocab_limit=False,
        character_coverage=0.98,
        minloglevel=2,
        **options,
    )
    messages: Any = sentencepiece_model_pb2
    return messages.ModelProto.FromString(proto.getvalue())


def unigram_style(size: int, rules: Path) -> Any:
    """A Unigram model with a few normalisation rules, so that its precompiled map is small."""
    rules.write_text("FB01\t66 69\nFF21\t41\nA0\t20\n200B\t\n65 301\tE9\n2026\t2E 2E 2E\n2122\t54 4D\nA\t20\n")
    trained = trained_sentencepiece(size, normalization_rule_tsv=str(rules), bos_id=0, pad_id=1, eos_id=2, unk_id=3)
    tokenizer = Tokenizer(models.Unigram([(each.piece, each.score) for each in trained.pieces], 3))
    tokenizer.add_special_tokens(["<s>", "<pad>", "</s>", "<unk>", AddedToken("<mask>", lstrip=True)])
    precompiled = normalizers.Precompiled(trained.normalizer_spec.precompiled_charsmap)
    spaces = (normalizers.Strip(left=False), normalizers.Replace(Regex(" {2,}"), " "))
    tokenizer.normalizer = normalizers.Sequence([precompiled, *spaces])
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    return tokenizer


def digits_style(size: int) -> Any:
    """Byte-level BPE that splits off digits and lacks some bytes, as SmolLM2's does, with Pythia's runs of spaces."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.normalizer = normalizers.NFC()
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Digits(True), pre_tokenizers.ByteLevel(False)])
    trainer = trainers.BpeTrainer(vocab_size=size - 4, limit_alphabet=150, show_progress=False)
    tokenizer.train_from_iterator(mixed_lines(300, []), trainer)
    tokenizer.add_special_tokens(["<s>", "</s>"])
    tokenizer.add_tokens([" " * count for count in (8, 4, 3, 2)])
    return tokenizer


def sentencepiece_style(size: int, prepends: bool) -> Any:
    """BPE over characters with byte fallback. A merge is any way to cut a token into two, as transformers has it."""
    trained = trained_sentencepiece(
        size,
        model_type="bpe",
        byte_fallback=True,
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        allow_whitespace_only_pieces=True,
    )
    ids = {each.piece: number for number, each in enumerate(trained.pieces)}
    cuts = [(token[:cut], token[cut:]) for token in ids for cut in range(1, len(token))]
    merges = [(left, right) for left, right in cuts if left in ids and right in ids]
    tokenizer = Tokenizer(models.BPE(ids, merges, unk_token="<unk>", fuse_unk=True, byte_fallback=True))
    tokenizer.add_special_tokens(["<unk>", "<s>", "</s>"])
    if prepends:
        tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    else:
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first", split=False)
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", "<s> $A <s> $B", [("<s>", 1)])
    return tokenizer


def pattern_style(size: int, llama: bool) -> Any:
    """Byte-level BPE after a regular expression. Llama 3 also has tokens that no merge makes, and a start token."""
    digits = r"\p{N}{1,3}" if llama else r"\p{N}"
    pattern = (
        rf"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{{L}}\p{{N}}]?\p{{L}}+|{digits}|"
        r" ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    )
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Split(Regex(pattern), "isolated"), pre_tokenizers.ByteLevel(False, use_regex=False)]
    )
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=size, initial_alphabet=alphabet, show_progress=False)
    tokenizer.train_from_iterator(mixed_lines(300, []), trainer)
    if llama:
        model = json.loads(tokenizer.to_str())["model"]
        merges = [(left, right) for left, right in model["merges"][:-100]]
        tokenizer.model = models.BPE(model["vocab"], merges, ignore_merges=True)
    tokenizer.add_special_tokens(["<s>", "</s>", "<|endoftext|>"])
    if llama:
        start = processors.TemplateProcessing("<s> $A", "<s> $A <s> $B", [("<s>", tokenizer.token_to_id("<s>"))])
        tokenizer.post_processor = processors.Sequence([processors.ByteLevel(), start])
    else:
        tokenizer.normalizer = normalizers.NFC()
    return tokenizer


def trained_kinds(parent: Path) -> list[str]:
    """Writes a tiny random model with each kind of tokeniser, and returns their folders."""
    size = 700
    kinds = {
        "llama-2": ("llama", "LlamaTokenizer", sentencepiece_style(size, prepends=True)),
        "mistral-prepend": ("mistral", "LlamaTokenizer", sentencepiece_style(size, prepends=True)),
        "mistral-metaspace": ("mistral", "LlamaTokenizer", sentencepiece_style(size, prepends=False)),
        "llama-3": ("llama", "PreTrainedTokenizerFast", pattern_style(size, llama=True)),
        "qwen2": ("qwen2", "Qwen2Tokenizer", pattern_style(size, llama=False)),
        "digits": ("llama", "PreTrainedTokenizerFast", digits_style(size)),
        "xlm-roberta": ("xlm-roberta", "XLMRobertaTokenizer", unigram_style(size, parent / "rules.tsv")),
        "unigram": ("xlm-roberta", "PreTrainedTokenizerFast", unigram_style(size, parent / "rules.tsv")),
    }
    shape = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2, "num_key_value_heads": 2}
    for name, (architecture, class_name, tokenizer) in kinds.items():
        config = AutoConfig.for_model(architecture, vocab_size=size + 4, num_hidden_layers=1, **shape)
        automatic: Any = AutoModel if architecture == "xlm-roberta" else AutoModelForCausalLM
        automatic.from_config(config).save_pretrained(parent / name)
        tokenizer.save(str(parent / name / "tokenizer.json"))
        settings = {"tokenizer_class": class_name, "bos_token": "<s>", "eos_token": "</s>"}
        (parent / name / "tokenizer_config.json").write_text(json.dumps(settings))
    return [str(parent / name) for name in kinds]


def write_fixture(folder: Path) -> None:
    tokenizer = AutoTokenizer.from_pretrained(folder)
    unusual = [" <s>a</s> ﬁ cafe\u0301\u200b™…\u00a0Ａ 𠀀𠀁 ", "a  12345\n\n6 ▁<0x41>         WE'LL\x04!", ""]
    lines = mixed_lines(20, ["<s>", "</s>"]) + unusual
    fixture = {name: json.loads((folder / name).read_text()) for name in ("tokenizer.json", "tokenizer_config.json")}
    fixture["model_type"] = AutoConfig.from_pretrained(folder).model_type
    fixture["ids"] = {line: tokenizer(line)["input_ids"] for line in lines}
    text = json.dumps(fixture, ensure_ascii=False, separators=(",", ":"))
    (Path(__file__).parents[1] / f"fixtures/tokenizers/{folder.name}.json").write_text(text + "\n")


def chat_agrees(workspace: Path, source: str) -> bool:
    run = lexiscope(workspace, "import", source)["id"]
    tokenizer = AutoTokenizer.from_pretrained(source.removeprefix("hf:"))
    model: Any = AutoModelForCausalLM.from_pretrained(source.removeprefix("hf:"), dtype=torch.float32)
    results = []
    for system, turns in CONVERSATIONS:
        messages = [{"role": "system", "content": system}] if system else []
        messages += [{"role": ("user", "assistant")[i % 2], "content": turn} for i, turn in enumerate(turns)]
        prompt: Any = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_tensors="pt")
        asked = prompt["input_ids"][0].tolist()
        reply = model.generate(**prompt, max_new_tokens=64, do_sample=False)[0, len(asked) :].tolist()
        ours = lexiscope(workspace, "chat", run, "--tokens=64", "--system", system, "--", *turns)
        results.append(
            [token["id"] for token in ours["prompt_tokens"]] == asked
            and [token["id"] for token in ours["tokens"]] == reply
            and ours["text"] == tokenizer.decode(reply, skip_special_tokens=True)
        )
        verdict = "equal" if results[-1] else "DIFFERENT"
        print(f"{source}: {len(asked)} tokens of prompt and {len(reply)} of reply are {verdict}", flush=True)
    return all(results)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("ids", "kinds", "fixtures", "chat"))
    parser.add_argument("sources", nargs="*", help="folders or hf:OWNER/NAME; some published models if there are none")
    given = parser.parse_args()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    with tempfile.TemporaryDirectory() as name, torch.inference_mode():
        workspace = Path(name) / "workspace"
        if given.job == "fixtures":
            for folder in trained_kinds(Path(name)):
                write_fixture(Path(folder))
            return 0
        if given.job == "chat":
            results = [chat_agrees(workspace, source) for source in given.sources or PUBLISHED[1:2]]
        else:
            sources = trained_kinds(Path(name)) if given.job == "kinds" else given.sources or PUBLISHED
            results = [ids_agree(workspace, source) for source in sources]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
