"""Python packages prepared before an emulated run, which is itself offline."""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from flawline.digests import digest
from flawline.sandbox import SandboxFault
from resources.project import Project
from resources.storage.files import aside

_INSTALLING_S = 1800


def packages_folder(project: Project, requirements: Sequence[str]) -> Path:
    return project.data / "audit" / "packages" / digest([sys.version_info[:2], requirements])[:16]


def prepare_packages(project: Project, requirements: Sequence[str]) -> None:
    """Wheels only, so that no package's code runs outside the sandbox."""
    folder = packages_folder(project, requirements)
    with project.lock("audit-packages", folder.name):
        if folder.exists():
            return
        temporary = aside(folder)
        command = [sys.executable, "-m", "pip", "install", "--only-binary", ":all:", "--target", str(temporary)]
        command += ["--quiet", "--no-input", "--disable-pip-version-check", *requirements]
        try:
            subprocess.run(
                command, cwd=folder.parent, capture_output=True, text=True, timeout=_INSTALLING_S, check=True
            )
            temporary.rename(folder)
        except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
            lines = str(error.stderr or "it took too long").strip().splitlines()
            cause = next((line for line in lines if line.startswith("ERROR")), lines[-1]).removeprefix("ERROR: ")[:300]
            raise SandboxFault(f"Its packages could not be installed as wheels: {cause}") from error
        finally:
            shutil.rmtree(temporary, ignore_errors=True)
