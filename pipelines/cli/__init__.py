"""The command line: one module a command, which imports what it needs only when it is run."""

import io
import pkgutil
import shlex
import sys
from importlib import import_module

from flawline.errors import RefusedInput
from pipelines import full_disk
from pipelines.cli.app import app
from pipelines.cli.terminal import say
from pipelines.instance.process import collect_garbage_seldom
from resources.progress import shows_bars

REFUSED, INTERRUPTED = 2, 130

for _module in pkgutil.iter_modules(__path__, f"{__name__}."):
    import_module(_module.name)


def main() -> None:
    collect_garbage_seldom()
    shows_bars.set(sys.stderr.isatty())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal may lack a character of a reply.
    try:
        app(prog_name="flawline")
    except SystemExit as ended:
        # Typer has made this of a Ctrl-C.
        if ended.code == INTERRUPTED:
            _say_how_to_go_on()
        raise
    except KeyboardInterrupt:
        _say_how_to_go_on()
        sys.exit(INTERRUPTED)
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


def _say_how_to_go_on() -> None:
    say("Interrupted. Every reply that had arrived is kept, and only calls that were in flight will be made again.")
    say(f"To go on, repeat: {shlex.join(['flawline', *sys.argv[1:]])}")
