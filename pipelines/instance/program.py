"""A long-running program of Dagster's or Celery's, for one project."""

import os
import sys
from dataclasses import dataclass
from typing import NoReturn

from resources.project import Project


@dataclass(frozen=True)
class Program:
    """`arguments` are Python's."""

    project: Project
    arguments: list[str]
    environment: dict[str, str]

    def take_over(self) -> NoReturn:
        """Replaces this process, so that signals reach the program itself."""
        # Dagster's processes put their own folder on the import path, and the project's may hold an assets/.
        os.chdir(self.project.data / "workspace" / "empty")
        os.execve(sys.executable, [sys.executable, *self.arguments], os.environ | self.environment)
