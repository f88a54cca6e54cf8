"""Small manuscripts, and a session that replies as a test tells it to."""

import asyncio
import io
from dataclasses import dataclass, field

from flawline._manuscripts.asking import Setup
from flawline._manuscripts.manuscript import Manuscript, places_by_line
from flawline._manuscripts.searching import search
from flawline.benchmark import Abilities
from flawline.papers.asking.variants import SINGLE_PASS
from flawline.records import Completion

STANDS = '{"reason": "It is wrong.", "verdict": "stands"}'
REFUTED = '{"reason": "The checker misread it.", "verdict": "refuted"}'
FILLER = "We go on to describe the setting at some length, as papers do, so that the two statements stand apart. " * 5

TABLE = r"""\begin{table}\caption{Scores.}\label{tab:scores}
\begin{tabular}{lrr}
Method & Accuracy & Recall \\ \hline
Baseline & 71.4 & 62.8 \\
Lattice & \textbf{83.3} & 79.1 \\
\end{tabular}\end{table}
"""


def document(body, preamble=""):
    return f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def manuscript_of(text, kind="latex", **fields):
    return Manuscript("paper", kind, text, places_by_line(text, "paper"), **fields)


def remarked(*pairs):
    return "".join(f":error_text:\n{quotation}\n:explanation:\n{reason}\n" for quotation, reason in pairs)


def is_challenge(prompt):
    return "The checker quoted this passage" in prompt


@dataclass
class Scripted:
    """`respond` takes the model and the last message, and returns a text or a completion."""

    respond: object
    context_tokens: int | None = None
    calls: list = field(default_factory=list)

    def setup(self, models=("a",), variant=SINGLE_PASS):
        return Setup(variant, models, lambda model: _Session(self, model))

    def search(self, manuscript, **options):
        return asyncio.run(search(manuscript, self.setup(**options)))


@dataclass
class _Session:
    script: Scripted
    model: str

    def abilities(self, model=None):
        return Abilities(self.script.context_tokens)

    async def call(self, messages, *, step):
        self.script.calls.append((self.model, step, messages[-1]["content"]))
        reply = self.script.respond(self.model, messages[-1]["content"])
        return Completion("ok", reply) if isinstance(reply, str) else reply


def pdf_of(*pages):
    """Each page is its lines of text, or None for a picture."""
    import matplotlib
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    content = io.BytesIO()
    with matplotlib.rc_context({"pdf.use14corefonts": True}), PdfPages(content) as pdf:
        for lines in pages:
            figure = Figure(figsize=(8, 11))
            if lines is None:
                figure.figimage([[0, 1], [1, 0]])
            for place, line in enumerate(lines or ()):
                figure.text(0.05, 0.9 - 0.03 * place, line, weight="medium")
            pdf.savefig(figure)
    return content.getvalue()
