"""A reply without the reasoning that some servers leave inside it."""

import re

_NAMES = r"(?:\w{1,12}:)?(?:think|thinking|thoughts?|reasoning|scratchpad|inner_monologue)"
_MARK = re.compile(
    rf"<(?P<end>/?){_NAMES}(?: [^<>\n]{{0,80}})?>"
    r"|(?-i:\[(?P<bracket_end>/?)(?:THINK|THINKING|REASONING|THOUGHT)\])"
    r"|◁(?P<triangle_end>/?)think▷"
    r"|<\|(?:begin_of_thought|START_THINKING|(?P<token_end>end_of_thought|END_THINKING))\|>"
    # gpt-oss names a channel for each message, and all but the final one are private.
    r"|<\|channel\|>\s*(?:analysis|commentary|(?P<final>final\s*(?:<\|constrain\|>[^<]{0,20})?(?:<\|message\|>)?))"
    # The same, from a server that has dropped the special tokens.
    r"|(?-i:\A\s*analysis(?=[A-Z])|(?P<bare_final>assistantfinal))"
    r"|<\|channel>thought|(?P<channel_end><channel\|>)",
    re.IGNORECASE,
)
_CHANNEL_TOKEN = re.compile(r"<\|start\|>assistant|<\|(?:end|return)\|>")


def outside_thinking(text: str) -> str:
    """The text outside the marks, be they closed, cut off, or opened by the chat template."""
    kept: list[str] = []
    position, is_thinking = 0, False
    for mark in _MARK.finditer(text):
        is_closing = any(mark.groups())
        if is_closing and not is_thinking:
            kept.clear()
        elif not is_thinking:
            kept.append(text[position : mark.start()])
        position, is_thinking = mark.end(), not is_closing
    if not is_thinking:
        kept.append(text[position:])
    return _CHANNEL_TOKEN.sub("\n", "".join(kept)) if position else text
