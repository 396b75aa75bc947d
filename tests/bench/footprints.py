"""Sets the memory that `import` announces for published models beside the peaks that their commands reach."""

import argparse
from pathlib import Path

from peers import lexiscope, peak_megabytes

TEXT = "The dog left the park because it was tired, and it slept for the whole of the afternoon."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("sources", nargs="+", help="hf:OWNER/NAME, or a folder")
    given = parser.parse_args()
    for source in given.sources:
        estimate = lexiscope(given.workspace, "import", source, "--dry-run")["memory_bytes"] / 1e6
        run = lexiscope(given.workspace, "import", source)
        peaks = {"import": peak_megabytes(given.workspace)}
        commands = {"imported-gpt": ["attention", "generate"], "imported-bert": ["attention", "guess"]}
        for command in commands.get(run["model"], ["attention"]):
            lexiscope(given.workspace, command, run["id"], TEXT)
            peaks[command] = peak_megabytes(given.workspace)
        measured = ", ".join(f"{command} {peak:.0f}" for command, peak in peaks.items())
        print(f"{source}: estimate {estimate:.0f} MB; {measured}; ratio {max(peaks.values()) / estimate:.2f}")


if __name__ == "__main__":
    main()
