"""Typesets equations.toml with LaTeX, and writes the pictures and their index into svg/.

It needs latex and dvisvgm, which Debian has in texlive-latex-base and dvisvgm. Building Lexiscope needs neither.
"""

import json
import re
import subprocess
import tempfile
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent

# A slot is an empty rectangle into which the window writes a number. Its width is given in digits, once for the small
# numbers of a whiteboard and once for those of a corpus. Each equation with slots is typeset in both widths.
PREAMBLE = r"""
\documentclass{article}
\usepackage{amsmath,amssymb}
\pagestyle{empty}
\setlength{\textwidth}{40cm}
\newif\ifwide
\newdimen\slotwidth
\makeatletter
\newcommand{\slot}[3]{\slotwidth=5.8pt\slotwidth=\ifwide#3\else#2\fi\slotwidth\hbox to\slotwidth{%
  \special{dvisvgm:bbox \strip@pt\slotwidth\space 8 1}%
  \special{dvisvgm:raw <rect id="slot#1" x="{?x}" y="{?(y-8.5)}" width="\strip@pt\slotwidth" height="10" fill="none"/>}%
  \vphantom{0}\hss}}
\makeatother
\newcommand{\whole}[1]{\slot{#1}{2}{6}}
\newcommand{\short}[1]{\slot{#1}{3.8}{5.8}}
\newcommand{\real}[1]{\slot{#1}{5.6}{7.6}}
\newcommand{\op}[1]{\operatorname{#1}}
\begin{document}
"""


def page(tex: str, wide: bool) -> str:
    """Returns one page of LaTeX. Lines are aligned at their & signs if they have any, and are otherwise centred."""
    layout = "aligned" if "&" in tex else "gathered"
    return rf"\wide{str(wide).lower()}$\displaystyle\begin{{{layout}}}{tex}\end{{{layout}}}$\newpage"


def tidied(svg: str) -> str:
    """Returns the picture without its header, in a colour that the window replaces."""
    return re.sub(r"<g id='page\d+'", "<g fill='currentColor'", svg[svg.index("<svg") :]) + "\n"


def main() -> None:
    equations: dict[str, dict[str, str]] = tomllib.loads((HERE / "equations.toml").read_text(encoding="utf-8"))
    pages: dict[str, str] = {}
    for name, equation in equations.items():
        pages[name] = page(equation["tex"], wide=False)
        if "{1}" in equation["text"]:
            pages[f"{name}-wide"] = page(equation["tex"], wide=True)
    with tempfile.TemporaryDirectory() as folder:
        source = PREAMBLE + "\n".join(pages.values()) + "\n\\end{document}\n"
        (Path(folder) / "all.tex").write_text(source, encoding="utf-8")
        for command in (
            ["latex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"],
            ["dvisvgm", "--no-fonts", "--exact-bbox", "--precision=2", "--relative", "-p1-", "-o%3p", "all.dvi"],
        ):
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                raise SystemExit(done.stdout[-2000:] + done.stderr[-2000:])
        out = HERE / "svg"
        out.mkdir(exist_ok=True)
        for old in out.glob("*.svg"):
            old.unlink()
        for name, picture in zip(pages, sorted(Path(folder).glob("*.svg")), strict=True):
            (out / f"{name}.svg").write_text(tidied(picture.read_text(encoding="utf-8")), encoding="utf-8")
    index = {name: equation["text"] for name, equation in equations.items()}
    (out / "index.json").write_text(json.dumps(index, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
