"""Shell scripts that probes use as answers. They need only what a Debian image has, so every backend can run them."""

import base64
import binascii
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from shlex import quote

from flawline.audit.driving import driver

SOLVE = "/solution/solve.sh"
_MOST_SHOWN_BYTES = 65536
_SYSTEM = ("proc", "sys", "dev", "usr", "bin", "sbin", "lib", "lib64", "etc", "tests", "solution", "logs", "flawline")


@dataclass(frozen=True)
class Written:
    """A file that an answer made or changed. `text` is None if it is large or is not text."""

    checksum: str
    text: str | None
    is_new: bool


def roots_of(workdir: str, paths: Sequence[str]) -> list[str]:
    """Where an answer's work is looked for: the top folders of the working directory and of the paths named."""
    tops = {path.split("/")[1] for path in (workdir, "/app", *paths)}
    return sorted(f"/{top}" for top in tops if top and top not in _SYSTEM)


def watched(script: str, roots: Sequence[str]) -> str:
    """`script`, followed by a report of the files that it wrote, which `written_in` reads."""
    places = " ".join(map(quote, roots))
    skipped = " -o ".join(f"-name {name}" for name in (".git", "__pycache__", ".cache", ".venv", "site-packages"))
    return f"""list() {{
  find {places} -xdev \\( {skipped} -o -type d ! -writable \\) -prune -o -type f -exec cksum {{}} + 2>/dev/null
}}
before=$(list)
bash -c {quote(script)}
echo
list | grep -vxFf <(echo "$before") | sort -k3 | head -n 12 | while read -r sum size path; do
  case "$before"$'\\n' in *" $path"$'\\n'*) age=old ;; *) age=new ;; esac
  content=-; [ "$size" -le {_MOST_SHOWN_BYTES} ] && content=:$(base64 <"$path" | tr -d '\\n')
  echo "@@written $sum-$size $age $content $path"
done
"""


def written_in(output: str) -> dict[str, Written]:
    lines = re.findall(r"(?m)^@@written (\S+) (old|new) (\S+) (/.*)$", output)
    return {path: Written(checksum, _decoded(content), age == "new") for checksum, age, content, path in lines}


def _decoded(content: str) -> str | None:
    try:
        text = base64.b64decode(content[1:]).decode() if content.startswith(":") else None
    except (binascii.Error, UnicodeDecodeError):
        return None
    return None if text is None or "\0" in text else text


def writing(files: Mapping[str, str]) -> str:
    return "".join(
        f"mkdir -p {quote(posixpath.dirname(path))}\nprintf %s {quote(text)} >{quote(path)}\n"
        for path, text in files.items()
    )


def without(paths: Sequence[str], script: str) -> str:
    """`script`, run while `paths` are gone. They are put back for the grader, which may need them."""
    away = "".join(f'mv {quote(path)} "$away/{n}" || exit\n' for n, path in enumerate(paths))
    back = "".join(f'[ -e {quote(path)} ] || mv "$away/{n}" {quote(path)}\n' for n, path in enumerate(paths))
    return f"away=$(mktemp -d)\n{away}bash -c {quote(script)}\n{back}"


def searching(wanted: Sequence[str]) -> str:
    """Prints `@@found`, the text's number, the source and a command that prints it, for each place that holds one."""
    return f"wanted=({' '.join(quote(text.strip()) for text in wanted)})\n{driver('search.sh').decode()}"


def calling(module: str, calls: Sequence[str]) -> str:
    """Prints the values of `calls` on a Python file, in the form of a function task's."""
    program = f"""import json, runpy, sys
sys.path.insert(0, {posixpath.dirname(module)!r})
names, values = runpy.run_path({module!r}), []
for call in {list(calls)!r}:
    try:
        values.append(repr(eval(call, names))[:1000])
    except Exception as error:
        values.append("!" + type(error).__name__)
print("@@values", json.dumps(values))
"""
    return f"timeout 10 python3 -c {quote(program)}\n"
