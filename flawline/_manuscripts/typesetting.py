"""LaTeX as a reader would rather see it. This is no TeX: what it does not know stays as it was typed."""

import re

from markupsafe import Markup

from flawline.papers.latex._macros import Macros
from flawline.report.mathematics import with_mathematics

_COMMAND = re.compile(r"\\([A-Za-z]+)")
_LAYOUT = re.compile(
    r"\\(?:label|[hv]space|(?:this)?pagestyle|color|includegraphics|bibliography(?:style)?)\*?(?:\[[^\]]*\])?\{[^{}]*\}"
    r"|\\(?:begin|end)\{(?:center|[fF]lush[lL]eft|itemize|enumerate|figure|table)\*?\}(?:\[[^\]]*\])?"
    r"|\\(?:noindent|centering|maketitle|(?:new|clear)page|(?:top|mid|bottom)rule|hline|(?:small|med|big)skip|bfseries"
    r"|tiny|small|footnotesize|normalsize|[lL]arge|LARGE|[hH]uge|xspace|nonumber|notag)\b"
)
_TITLED = "abstract|theorem|lemma|proposition|corollary|definition|assumption|remark|example|proof"
_OPENS_TITLED = re.compile(rf"\\begin\{{({_TITLED})\*?\}}(?:\[([^\[\]]*)\])?")
_UNSEEN_EDGE = re.compile(rf"\\end\{{(?:{_TITLED}|tabular)\*?\}}|\\begin\{{tabular\}}\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}")
_NUMBERED_DISPLAY = re.compile(r"(\\(?:begin|end)\{(?:equation|align|gather|multline))\}")
_STYLED = re.compile(r"\\(?:emph|text(?:bf|it|sc|tt|sf)|url|caption|href\{[^{}]*\})\{((?:[^{}]|\{[^{}]*\})*)\}")
_CITED = re.compile(r"\\(?:cite[a-z]*|(?:eq|auto|[cC])?ref)\*?(?:\[[^\]]*\])*\{([^{}]*)\}")
_DRAWN = re.compile(r"(<math\b.*?</math>)<span class=tex>.*?</span>", re.DOTALL)
_SIGNS = {
    **{"~": " ", "&#39;&#39;": "”", "---": "—", "--": "–", "{}": "", "\\%": "%", "\\&": "&", "\\_": "_"},
    **{"\\item": "<br>•", "\\\\": "<br>", "\\newline": "<br>"},
}
_SIGN = re.compile("|".join(map(re.escape, _SIGNS)))
_CODE = re.compile(r"\\begin\{\w*(?:erbatim|listing|minted)")
_MOST_LEVELS, _MOST_CHARS = 4, 50_000
_MOST_GROWTH, _ROOM_FOR_AN_ABSTRACT = 10, 2000


def typeset(text: str, macros: Macros) -> Markup:
    if len(text) > _MOST_CHARS or _CODE.search(text):
        return Markup("<span class=typed>{}</span>").format(text)
    most_chars = _MOST_GROWTH * len(text) + _ROOM_FOR_AN_ABSTRACT
    for _ in range(_MOST_LEVELS):
        text = _STYLED.sub(r"\1", _expanded(text, macros, most_chars))
    text = _OPENS_TITLED.sub(_title, _UNSEEN_EDGE.sub("", text))
    # Each formula is drawn by itself, so that every numbered one would be the first.
    text = _NUMBERED_DISPLAY.sub(r"\1*}", _CITED.sub(r"[\1]", _LAYOUT.sub("", text))).replace("``", "“")
    pieces = _DRAWN.split(str(with_mathematics(text)))
    pieces[::2] = [_SIGN.sub(lambda sign: _SIGNS[sign[0]], escaped) for escaped in pieces[::2]]
    return Markup("".join(pieces))


def _title(opening: re.Match[str]) -> str:
    kind, name = opening[1].capitalize(), opening[2]
    return f"{kind} ({name}). " if name else f"{kind}. "


def _expanded(text: str, macros: Macros, most_chars: int) -> str:
    """By one level of the manuscript's own macros."""
    expanded, position = "", 0
    for command in _COMMAND.finditer(text):
        macro = macros.known.get(command[1])
        use = macro.expand(text, command.end()) if macro and command.start() >= position else None
        if use and len(expanded) + len(text) - position < most_chars:
            expanded += text[position : command.start()]
            expanded += f" {use[0]}" if expanded[-1:].isalpha() else use[0]  # Or it would run into a command's name.
            position = use[1]
    return expanded + text[position:]
