"""What of this machine confined code may read: the system's programs and this Python, without Flawline itself."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

_SYSTEM = (
    "/bin /sbin /lib /lib32 /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec /usr/include "
    "/usr/share /usr/local/bin /usr/local/lib /etc/alternatives /etc/ld.so.cache"
)
_OF_PYTHON = ("bin", "lib", "lib64", "pyvenv.cfg")
_OWN_PACKAGES = ("flawline", "schemas", "resources", "assets", "pipelines")


@dataclass(frozen=True)
class HostView:
    """Of a readable and a hidden path, the deeper one decides."""

    readable: tuple[Path, ...]
    hidden: tuple[Path, ...]
    search_path: str


def host_view(private: Iterable[Path]) -> HostView:
    """Our own packages are hidden with the `private` folders, because they hold the reference solutions."""
    interpreter = Path(sys.executable)
    prefixes = {Path(sys.prefix), Path(sys.base_prefix), interpreter.resolve().parent.parent}
    if interpreter.is_symlink():
        prefixes.add((interpreter.parent / interpreter.readlink()).parent.parent)
    wanted = {*map(Path, _SYSTEM.split()), *(prefix / part for prefix in prefixes for part in _OF_PYTHON)}
    installed = Path(__file__).resolve().parents[2]
    hidden = {path.resolve() for path in (*private, *(installed / name for name in _OWN_PACKAGES))}
    return HostView(
        readable=tuple(sorted(path for path in wanted if path.exists())),
        hidden=tuple(sorted(hidden)),
        search_path=f"{interpreter.parent}:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin",
    )
