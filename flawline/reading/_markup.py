"""A written value without the Markdown and LaTeX that models dress it in."""

import re
import unicodedata

# In JSON, a lone backslash before b, f, n, r or t is an escape, so `\boxed` arrives as a backspace and "oxed".
_SWALLOWED = {
    re.compile("\b"): r"\\b",
    re.compile("\f"): r"\\f",
    re.compile("\t(?=ext|imes|frac|an|heta|ilde)"): r"\\t",
    re.compile("\r(?=ight|m)"): r"\\r",
    re.compile("\n(?=eq?\\b|ewton)"): r"\\n",
}
_WRAPPER_OR_BRACE = re.compile(
    r"\\(?:boxed|fbox|mbox|text\w*|math\w+|operatorname|bm|boldsymbol|underline|emph|num|si|unit)\s*\{|[{}]"
)
_COMMANDS = {
    **dict.fromkeys(("left", "right", "big", "Big", "displaystyle", "rm", "bf", "it"), ""),
    **dict.fromkeys(("quad", "qquad"), " "),
    **dict.fromkeys(("approx", "simeq", "sim", "cong", "doteq"), "≈"),
    **dict.fromkeys(("circ", "degree"), "°"),
    **dict.fromkeys(("dfrac", "tfrac", "cfrac"), r"\frac"),
    **{"times": "×", "cdot": "·", "div": "/", "pm": "±", "mp": "±", "pi": "π", "mu": "µ", "Omega": "Ω"},
    **{"epsilon": "ε", "varepsilon": "ε", "uparrow": "↑", "downarrow": "↓"},
}
_COMMAND = re.compile(r"\\([A-Za-z]+)")
_SIGNS = str.maketrans(
    dict.fromkeys("−–‐‑﹣－", "-")
    | {"＋": "+", "．": ".", "％": "%", "⁄": "/", "∕": "/", "÷": "/", "º": "°", "˚": "°", "≅": "≈", "≃": "≈"}
    | dict.fromkeys("⋅∙•", "·")
    | dict.fromkeys("`\u200b\u2060\ufeff")
)
_RAISED = re.compile("[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_REPLACEMENTS = (
    (re.compile(r"</?(?:b|i|u|em|strong|code|answer)>|\\[()\[\]!]"), ""),
    (re.compile(r"\\[,;: ]|(?<=[\d}])~"), " "),
    (re.compile(r"\\([%$_&#{}])"), r"\1"),
    (re.compile(r"\{([,.])\}"), r"\1"),
    (re.compile(r"\$"), ""),
    (re.compile(r"\^\s*(?:°|\{\s*°\s*\})"), "°"),
    (re.compile(r"\\frac\s*(\d)"), r"\\frac{\1}"),
    (re.compile(r"(\\frac\{[^{}]*\})\s*(\d)"), r"\1{\2}"),
    (re.compile(r"µ\s+"), "µ"),
    # Emphasis opens before a word and closes after one. Stars between two operands are arithmetic.
    (re.compile(r"(?<![\w)}*])(\*{1,3}|_{1,3})(?=[^\s*_])(.+?)(?<=[^\s*_])\1(?![\d(*])"), r"\2"),
)
_ENCLOSING = {"(": ")", "[": "]", "{": "}", '"': '"', "'": "'", "“": "”", "‘": "’"}


def without_markup(text: str) -> str:
    """Plain text. Only what has a structure, such as `\\frac{1}{2}` or `10^{3}`, is still LaTeX."""
    for swallowed, restored in _SWALLOWED.items():
        text = swallowed.sub(restored, text)
    text = re.sub(r"\\{2,}(?=[A-Za-z%(),\[\]])", r"\\", text)
    text = _COMMAND.sub(lambda command: _COMMANDS.get(command[1], command[0]), _unwrapped(text))
    text = " ".join(re.sub("[¼-¾⅐-⅞]", _spelt_fraction, text).translate(_SIGNS).split())
    text = _RAISED.sub(lambda raised: f"^{raised[0].translate(_LOWERED)}", text)
    for pattern, replacement in _REPLACEMENTS:
        text = pattern.sub(replacement, text)
    return " ".join(text.split())


def without_brackets(text: str) -> str:
    """Without its full stop, and the brackets or quotation marks that enclose all of it."""
    text = text.strip().removesuffix(".").strip()
    while len(text) > 1 and _ENCLOSING.get(text[0]) == text[-1] and _is_one_group(text):
        text = text[1:-1].strip()
    return text


def _is_one_group(text: str) -> bool:
    """False for `(1)/(2)`, whose first bracket closes before the end."""
    depth = 0
    for sign in text[:-1]:
        depth += (sign == text[0]) - (sign == text[-1])
        if depth == 0 and text[0] != text[-1]:
            return False
    return True


def _unwrapped(text: str) -> str:
    """Drops each command that only styles its argument, with its pair of braces."""
    is_wrapper: list[bool] = []

    def replace(token: re.Match[str]) -> str:
        if token[0] == "}":
            return "" if is_wrapper and is_wrapper.pop() else "}"
        is_wrapper.append(token[0] != "{")
        # The space keeps `\cdot\text{m}` from becoming one command.
        follows_command = re.search(r"\\[A-Za-z]+\Z", text[max(0, token.start() - 20) : token.start()])
        return "{" if token[0] == "{" else " " if follows_command else ""

    return _WRAPPER_OR_BRACE.sub(replace, text)


def _spelt_fraction(sign: re.Match[str]) -> str:
    return f" {unicodedata.normalize('NFKC', sign[0])}"
