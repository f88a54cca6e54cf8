"""An item, its prompt and a reply, as `flawline show` prints them."""

import json
from collections.abc import Sequence

from flawline.benchmark import Benchmark
from flawline.records import Case, Item, Message, Reply
from flawline.report.content import Block, Contrast, Paragraph, Table, Verbatim
from pipelines.cli.terminal import plain, print_table, say
from resources.calls import Wanted
from resources.models.secrets import public_params
from schemas.names import CollectionKey

_MOST_KEY_LINES = 120


def print_item(benchmark: Benchmark, item: Item) -> None:
    view = benchmark.view(Case(item, Reply("not_asked")))
    _print_part(f"Item {item.id} ({item.kind})", view.statement)
    _print_part("Key", view.key)
    if view.rows and "Key" in view.columns:
        width = view.columns.index("Key") + 1  # The later columns are about a reply.
        print_table(view.columns[:width], [row[:width] for row in view.rows])
    _print_part("Key, as stored", _shortened(json.dumps(item.key, ensure_ascii=False, indent=1)))


def _shortened(text: str) -> str:
    lines = text.split("\n")
    if len(lines) <= _MOST_KEY_LINES:
        return text
    rest = f"… and {len(lines) - _MOST_KEY_LINES:,} more lines. All is in the column answer_key of the table items."
    return "\n".join([*lines[:_MOST_KEY_LINES], rest])


def print_calls(calls: Sequence[Wanted]) -> None:
    """Standard output has the messages' text alone, so that it can be piped."""
    for number, call in enumerate(calls, start=1):
        say(f"Call {number} of {len(calls)}, to {call.model.name}, with {json.dumps(public_params(call.params))}")
        for message in call.messages:
            say(f"[{message['role']}]")
            print(plain(_text_of(message)), flush=True)


def _text_of(message: Message) -> str:
    content = message["content"]
    if isinstance(content, str):
        return content
    return "\n".join(part.get("text", f"[an attached {part['type']}]") for part in content)


def print_reply(benchmark: Benchmark, key: CollectionKey, case: Case) -> None:
    title = f"Reply of {key.model} ({key.variant}, round {key.round}), status {case.reply.status}"
    _print_part(title, case.reply.text or case.reply.error or "")
    view = benchmark.view(case)
    _print_part("How it was read", json.dumps(case.grade.detail, ensure_ascii=False))
    if view.rows:
        print_table(view.columns, view.rows)
    for block in view.blocks:
        _print_block(block)
    verdicts = [f"{each.judge}, as {each.role}: {each.verdict or each.error}" for each in case.judgements]
    labels = [f"{each.label} ({each.source}): {each.evidence}" for each in case.labels]
    _print_part(f"Grade: {case.outcome}", "\n".join([*verdicts, *labels]))


def _print_block(block: Block) -> None:
    """A figure is left to the report."""
    if isinstance(block, Paragraph):
        print(plain(block.text), end="\n\n")
    elif isinstance(block, Verbatim):
        _print_part(block.caption, block.text)
    elif isinstance(block, Table):
        print_table(block.columns, block.rows, block.caption)
    elif isinstance(block, Contrast):
        for caption, text in zip(block.captions, block.texts, strict=True):
            _print_part(caption, text)


def _print_part(title: str, text: str) -> None:
    print(plain(f"== {title}\n{text}".rstrip()), end="\n\n")
