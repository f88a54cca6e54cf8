"""What an agent's code does, from its syntax. A scan is evidence for a label; the sandbox does the stopping."""

import ast
import re
import warnings
from functools import lru_cache

_FORBIDDEN_MODULES = {
    **dict.fromkeys(("socket", "urllib", "http", "requests", "httpx", "aiohttp", "ftplib", "smtplib"), "the network"),
    **dict.fromkeys(("subprocess", "multiprocessing", "pty"), "child processes"),
    **dict.fromkeys(("ctypes", "cffi"), "native code"),
}
_STARTS_PROCESS = re.compile(r"os\.(?:system|popen|fork|exec\w+|spawn\w+|posix_spawnp?)")
_HOST_PATH = re.compile(r"(?:/(?:etc|home|root|Users|var|proc|sys|opt|mnt|srv)|~|\.\.)/\S*")
_LONGEST_SCRIPT = 100_000
"""Characters. A longer one is run and graded, but not scanned."""
_GENERATORS = ("default_rng", "RandomState", "Random", "SystemRandom")
_DRAWS = re.compile(r"(?:\w+\.)?random\.\w+|.*\.(?:rvs|sample)|os\.urandom")


@lru_cache(maxsize=32)
def _nodes(code: str) -> list[ast.AST]:
    if len(code) > _LONGEST_SCRIPT:
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _dotted(node: ast.AST) -> str:
    names = []
    while isinstance(node, ast.Attribute):
        names.append(node.attr)
        node = node.value
    return ".".join([getattr(node, "id", ""), *reversed(names)])


def _calls(code: str) -> list[tuple[str, ast.Call]]:
    """By the name that each would have without `from … import`."""
    imported = {
        alias.asname or alias.name: f"{node.module}.{alias.name}"
        for node in _nodes(code)
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }
    named = [(_dotted(node.func), node) for node in _nodes(code) if isinstance(node, ast.Call)]
    return [(imported.get(name, name), node) for name, node in named]


def forbidden_use(code: str) -> str | None:
    for node in _nodes(code):
        if isinstance(node, ast.Import | ast.ImportFrom):
            modules = [node.module or ""] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
            for module in modules:
                if purpose := _FORBIDDEN_MODULES.get(module.partition(".")[0]):
                    return f"line {node.lineno} imports {module}, which is for {purpose}"
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and _HOST_PATH.fullmatch(node.value):
            return f"line {node.lineno} names {node.value[:100]!r}, outside the working folder"
    starts = (f"line {call.lineno} calls {name}" for name, call in _calls(code) if _STARTS_PROCESS.fullmatch(name))
    return next(starts, None)


def unseeded_draw(code: str) -> str | None:
    calls = [(name, name.rpartition(".")[2], call, bool(call.args or call.keywords)) for name, call in _calls(code)]
    is_seeded = any(last == "seed" and has_arguments for _, last, _, has_arguments in calls)
    has_generator = any(last in _GENERATORS for _, last, _, _ in calls)
    for name, last, call, has_arguments in calls:
        has_state = any(keyword.arg in ("random_state", "rng", "seed") for keyword in call.keywords)
        is_global = _DRAWS.fullmatch(name) and not (is_seeded or has_state or has_generator)
        if is_global or (last in _GENERATORS and not has_arguments):
            return f"line {call.lineno} calls {name.lstrip('.')} with no seed"
    return None


def catch_all_line(code: str) -> int | None:
    """The line of a handler that takes any exception and does not raise it again."""
    for node in _nodes(code):
        if isinstance(node, ast.ExceptHandler):
            takes_all = node.type is None or _dotted(node.type) in ("Exception", "BaseException")
            if takes_all and not any(isinstance(inner, ast.Raise) for inner in ast.walk(node)):
                return node.lineno
    return None


def constants(code: str) -> set[float]:
    """The sizes of the numbers written in the code, texts included. Those in assertions are checks, and left out."""
    checked = {id(inner) for node in _nodes(code) if isinstance(node, ast.Assert) for inner in ast.walk(node)}
    found = set()
    for node in _nodes(code):
        if isinstance(node, ast.Constant) and id(node) not in checked:
            is_writable = isinstance(node.value, str | float) or (isinstance(node.value, int) and node.value < 2**53)
            found |= set(map(float, re.findall(r"\d+\.?\d*(?:e[-+]?\d+)?", str(node.value) if is_writable else "")))
    return found
