"""Times blockwise decoding beside greedy with a published GPT, and fails unless their texts are equal."""

import argparse
import sys
import tempfile
from pathlib import Path
from typing import Any

from peers import flags, lexiscope, ratio_text

REPEATING = [
    "The train to the coast leaves at nine.\n" * 3,
    "def area(width, height):\n    return width * height\n\n" * 2,
    "one potato, two potato, three potato, four, " * 3,
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prose", type=Path, help="a book, from whose paragraphs the ordinary prompts are taken")
    parser.add_argument("--model", default="hf:openai-community/gpt2")
    parser.add_argument("--prompts", type=int, default=6)
    parser.add_argument("--tokens", type=int, default=60)
    given = parser.parse_args()
    paragraphs = [words for part in given.prose.read_text().split("\n\n") if len(words := part.split()) > 40]
    prose = [" ".join(words[:30]) for words in paragraphs[:: len(paragraphs) // given.prompts][: given.prompts]]
    equal = True
    with tempfile.TemporaryDirectory() as name:
        run = lexiscope(Path(name), "import", given.model)["id"]
        for kind, prompts in (("Repeating", [each.rstrip(" ") for each in REPEATING]), ("Prose", prose)):
            greedy: list[Any] = []
            blockwise: list[Any] = []
            for prompt in prompts:
                for decoder, results in (("greedy", greedy), ("blockwise", blockwise)):
                    results.append(
                        lexiscope(Path(name), "generate", run, prompt, *flags(decoder=decoder, tokens=given.tokens))
                    )
            equal = equal and [each["text"] for each in greedy] == [each["text"] for each in blockwise]
            speed = ratio_text([each["seconds"] for each in greedy], [each["seconds"] for each in blockwise])
            print(f"{kind}: {speed}; passes {[each['passes'] for each in blockwise]} of {given.tokens}", flush=True)
    return int(not equal)


if __name__ == "__main__":
    sys.exit(main())
