"""The command line. Each module adds its commands, and each command imports what it needs only when it is run."""

import io
import pkgutil
import sys
from importlib import import_module

from flawline.errors import RefusedInput
from pipelines import full_disk
from pipelines.cli.app import app
from pipelines.terminal import say

REFUSED, INTERRUPTED = 2, 130

for _module in pkgutil.iter_modules(__path__, f"{__name__}."):
    import_module(_module.name)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal may lack a character of a reply.
    try:
        app(prog_name="flawline")
    except RefusedInput as error:
        say(f"Error: {error}")
        sys.exit(REFUSED)
    except Exception as error:
        if full_disk.is_full_disk(error):
            say(f"Error: {full_disk.MESSAGE}")
        elif isinstance(error, OSError):
            say(f"Error: {error}. What was stored is kept: mend the cause, and repeat the command.")
        else:
            raise
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
