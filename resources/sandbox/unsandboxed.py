"""No confinement, for a machine that is itself disposable. The limits and the clean environment still apply."""

from resources.sandbox.backend import Backend, environment_of, host_workdir, limited_command
from resources.sandbox.host import HostView
from resources.sandbox.scratch import Scratch
from resources.sandbox.supervising import Launch


class Unsandboxed(Backend):
    name = "unsandboxed"
    has_own_root = False

    def __init__(self, view: HostView, concurrency: int) -> None:
        super().__init__(concurrency)
        self._view = view

    def launch(self, scratch: Scratch) -> Launch:
        enter = ["/bin/sh", "-c", 'cd "$0" && exec "$@"', host_workdir(scratch, self.name)]
        environment = environment_of(scratch.job, str(scratch.tmp), self._view.search_path)
        return Launch([*enter, *limited_command(scratch.job)], environment)
