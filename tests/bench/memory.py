"""Checks each family's memory estimate against a run's peak, with each size setting raised in turn.

Usage: memory.py TEXT [MODEL...], where TEXT is a corpus of about a megabyte with a sentence on each line.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from pathlib import Path

CLI = Path(__file__).resolve().parents[2] / "build/release/bin/lexiscope-cli"
# Each is large enough that its setting decides the memory, and small enough for a laptop.
RAISED = {
    "dim": 768,
    "hidden": 2048,
    "layers": 12,
    "heads": 32,
    "batch": 1024,
    "context": 256,
    "shards": 16,
    "order": 6,
    "window": 30,
    "buckets": 100_000_000,
    "senses": 12,
    "codes": 16384,
    "filters": 1024,
}
BRIEF = {"steps": 3, "epochs": 1, "validations": 1, "snapshots": 1}
BASES = {"probe": "elmo", "taglm": "elmo", "ulmfit": "awd-lstm", "finetune": "bert"}
TASKS = {"translator": "builtin:de-en-valid", "charagram": "builtin:synonyms", "probe": "builtin:pos-valid"}
TASKS |= {"taglm": "builtin:pos-valid", "ulmfit": "builtin:category-valid", "finetune": "builtin:category-valid"}


def flags(settings: dict[str, int]) -> list[str]:
    return [word for name, value in settings.items() for word in (f"--{name}", str(value))]


def compare(workspace: Path, label: str, arguments: list[str]) -> float | None:
    """Prints one row, and returns the peak over the estimate. None if the settings are refused."""
    command = [str(CLI), "--workspace", str(workspace), "--json", "train", *arguments, "--max-memory", "6000"]
    planned = subprocess.run([*command, "--dry-run"], capture_output=True, text=True, check=False)
    if planned.returncode != 0:
        print(f"{label:32} {planned.stderr.splitlines()[-1][:80]}", flush=True)
        return None
    estimate: float = json.loads(planned.stdout)["memory_bytes"] / 1e6
    trained = subprocess.run(["time", "--format", "%M", *command], capture_output=True, text=True, check=False)
    peak = int(trained.stderr.splitlines()[-1]) * 1024 / 1e6
    print(f"{label:32} {estimate:8.0f} {peak:8.0f} {peak / estimate:6.2f}", flush=True)
    return peak / estimate


def main() -> None:
    text = Path(sys.argv[1])
    families = json.loads(subprocess.run([CLI, "models", "--json"], capture_output=True, check=True).stdout)
    wanted = set(sys.argv[2:]) or {family["name"] for family in families}
    bases = {BASES[name] for name in wanted if name in BASES}
    ratios: list[float | None] = []
    print(f"{'Run':32} {'Estimate':>8} {'Peak, MB':>8} {'Ratio':>6}")
    with tempfile.TemporaryDirectory() as folder:
        workspace = Path(folder) / "workspace"
        # Three thousand classes, with five examples each.
        lines = text.read_text().splitlines()
        classes = Path(folder) / "classes.tsv"
        classes.write_text(
            "text\tlabel\n" + "".join(f"{lines[i % len(lines)]} {i}\tc{i % 3000}\n" for i in range(15000))
        )
        for family in families:
            name, defaults = family["name"], family["defaults"]
            if name not in wanted | bases:
                continue
            brief = {key: value for key, value in BRIEF.items() if key in defaults}
            usual = [name, *(["--task", TASKS[name]] if name in TASKS else ["--corpus", str(text)]), *flags(brief)]
            usual += ["--base", f"usual {BASES[name]}"] if name in BASES else []
            ratios.append(compare(workspace, name, [*usual, "--name", f"usual {name}"]))
            for setting, value in RAISED.items():
                if name in wanted and setting in defaults and defaults[setting] < value:
                    raised = flags({setting: value})
                    ratios.append(compare(workspace, " ".join([name, *raised]), usual + raised))
            if name in wanted and name in ("probe", "ulmfit", "finetune"):
                ratios.append(compare(workspace, f"{name}, 3,000 classes", [*usual, "--task", str(classes)]))
    measured = [ratio for ratio in ratios if ratio is not None]
    print(f"In {len(measured)} runs, the peak is {min(measured):.2f} to {max(measured):.2f} times the estimate.")


if __name__ == "__main__":
    main()
