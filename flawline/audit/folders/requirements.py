"""The Python packages that a task installs as it is built, solved and graded."""

import posixpath
import re

from flawline.audit.folders.dockerfile import dockerfile_of
from flawline.audit.tasks import Task

_INSTALL = re.compile(r"\b(?:pip3? install|uv add)\b([^\n;&|]*)")
_WITH = re.compile(r"\s(?:--with|-w)[ =]+['\"]?([^\s'\"]+)")
# Names and versions only: no address, path or option of a task's reaches the installer.
_REQUIREMENT = re.compile(r"[A-Za-z][\w.-]*(?:\[[\w,-]+\])?(?:[=<>~!]=?[\w.*+]+,?)*")
_OPTION_WITH_VALUE = re.compile(r"(?:^|\s)(?:-[iefctp]|--(?:(?:extra-)?index(?:-url)?|python|target|find-links))\s+\S+")
_ARCHIVE = re.compile(r"\.(?:whl|zip|gz|tgz|tar|bz2|xz|txt)$")


def requirements_of(task: Task) -> list[str]:
    words: list[str] = []
    for name in (task.settings["solution"], dockerfile_of(task), "tests/Dockerfile", task.settings["grader"]):
        script = re.sub(r"(?m)(?:^|\s)#.*", "", task.text(name)).replace("\\\n", " ")
        words += [word for line in script.split("\n") if re.search(r"\buvx?\b", line) for word in _WITH.findall(line)]
        for arguments in _INSTALL.findall(script):
            words += [word.strip("'\"") for word in _OPTION_WITH_VALUE.sub(" ", arguments).split()]
            for listed in re.findall(r"(?:-r|--requirement)\s+(\S+)", arguments):
                files = [file for file in task.files if posixpath.basename(file) == posixpath.basename(listed)]
                words += [re.sub(r"\s|[#;].*", "", line) for file in files for line in task.text(file).split("\n")]
    wanted = [word for word in words if _REQUIREMENT.fullmatch(word) and not _ARCHIVE.search(word)]
    # One folder holds them all, so of two pins of one package the grader's is kept.
    pins = {word.partition("==")[0].lower(): word for word in wanted if "==" in word}
    return sorted({*(word for word in wanted if "==" not in word), *pins.values()} - {"pip", "uv"})
