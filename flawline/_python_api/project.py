"""`Project`, with a method for each command that a notebook needs."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flawline._python_api.worker import Request, call
from flawline.errors import RefusedInput

if TYPE_CHECKING:
    import polars as pl

    from flawline._python_api.results import Audit, Check, Run

Names = str | Sequence[str]


class Project:
    """A folder with an optional `flawline.toml`. By default it is `$FLAWLINE_PROJECT`, or else the working directory.

    Each call reads the settings, the environment and `.env` afresh. Input that a command would refuse raises
    `flawline.RefusedInput`. Progress goes to standard error, unless the project is `quiet`.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None, *, quiet: bool = False) -> None:
        self.path = Path(path or os.environ.get("FLAWLINE_PROJECT") or Path.cwd()).expanduser().resolve()
        self.quiet = quiet
        if not self.path.is_dir():
            raise RefusedInput(f"{self.path}: there is no such folder.")

    def __repr__(self) -> str:
        return f"flawline.Project({str(self.path)!r})"

    def run(
        self,
        *benchmarks: Names,
        models: Names = (),
        split: str = "smoke",
        variants: Names = (),
        repeats: int | None = None,
        round: str | int | None = None,
        limit: int | None = None,
        budget_usd: float | None = None,
        batch: bool = False,
        dry_run: bool = False,
        offline: bool = False,
    ) -> "Run":
        """Evaluate models and the baselines, as `flawline run` does. A run that was stopped returns what it has."""
        options = {
            "variants": _listed(variants),
            "repeats": repeats,
            "round": None if round is None else str(round),
            "limit": limit,
            "budget_usd": budget_usd,
            "batch": batch,
            "dry_run": dry_run,
            "offline": offline,
        }
        names = [name for each in benchmarks for name in _listed(each)]
        return self._call("run", benchmarks=names, models=_listed(models), split=split, options=options)

    def freeze(
        self,
        benchmark: str,
        split: str,
        *,
        path: str | os.PathLike[str] | None = None,
        seed: int | None = None,
        size: int | None = None,
        hard: bool = False,
        subset: str | None = None,
        tune: int | None = None,
        tune_list: str | os.PathLike[str] | None = None,
        per_paper: int | None = None,
        model: str | None = None,
        budget_usd: float | None = None,
        index_base: int | str | None = None,
        family: Names = (),
    ) -> "pl.DataFrame":
        """Fix a split's items under its name, and return its rows of `items`. `path` is the command's `--from`."""
        options = {
            "path": _located(path),
            "seed": seed,
            "size": size,
            "hard": hard or None,
            "family": _listed(family) or None,
            "subset": subset,
            "tune": tune,
            "tune_list": _located(tune_list),
            "per_paper": per_paper,
            "index_base": None if index_base is None else str(index_base),
            "model": model,
            "budget_usd": budget_usd,
        }
        return self._call("freeze", benchmark=benchmark, split=split, options=options)

    def import_replies(
        self,
        benchmark: str,
        path: str | os.PathLike[str],
        *,
        split: str,
        model: str | None = None,
        offline: bool = False,
        index_base: int | str | None = None,
        scorer: str | None = None,
    ) -> "Run":
        """Grade replies that were collected elsewhere, as `flawline import` does."""
        options = {"index_base": None if index_base is None else str(index_base), "scorer": scorer}
        return self._call(
            "import_replies",
            benchmark=benchmark,
            path=_located(path),
            split=split,
            model=model,
            offline=offline,
            options=options,
        )

    def compare(
        self,
        a: str,
        b: str,
        *,
        benchmark: str | None = None,
        split: str | None = None,
        model: str | None = None,
        variant: str | None = None,
        round: str | int | None = None,
        metrics: Names = (),
    ) -> "pl.DataFrame":
        """Test B against A on the same items. The rows are those of `flawline compare --json`."""
        given = {"split": split, "model": model, "variant": variant, "round": round}
        shared = {kind: str(name) for kind, name in given.items() if name is not None}
        return self._call("compare", names=(a, b), benchmark=benchmark, shared=shared, metrics=_listed(metrics))

    def audit(
        self,
        source: str | os.PathLike[str],
        *,
        model: Names | None = None,
        split: Names = (),
        suite: str | None = None,
        round: str | int = "1",
        timeout: float = 300,
        install: bool = False,
        budget_usd: float | None = None,
    ) -> "Audit":
        """Probe the tasks at a path, or a benchmark's items, as `flawline audit` does."""
        from flawline.registry import benchmarks

        models = _listed(model or ())
        asking = {"model": next(iter(models), None), "more_models": models[1:], "budget_usd": budget_usd}
        return self._call(
            "audit",
            source=source if source in benchmarks() else _located(source),
            splits=_listed(split),
            suite=suite,
            options=asking | {"round": str(round), "timeout_s": timeout, "install": install},
        )

    def check(
        self,
        path: str | os.PathLike[str],
        *,
        models: Names = (),
        variant: str = "single-pass",
        calibrate: int = 0,
        round: str | int = "1",
        budget_usd: float | None = None,
        dry_run: bool = False,
    ) -> "Check":
        """Look for errors in your own manuscript, as `flawline check` does. Only the `models` named are sent it."""
        options = {
            "path": str(Path(path).expanduser().absolute()) if str(path) else "",
            "shown_as": str(path),
            "models": _listed(models),
            "variant": variant,
            "calibrate": calibrate,
            "round": str(round),
            "budget_usd": budget_usd,
        }
        return self._call("check", options=options, dry_run=dry_run)

    def report(self, *, public: bool = False, open: bool = False) -> Path:
        """Rebuild outdated tables and the report, and return the path of its first page."""
        import webbrowser

        page: Path = self._call("report", is_public=public)
        if open:
            webbrowser.open(page.as_uri())
        return page

    def sql(self, query: str) -> "pl.DataFrame":
        """Query the tables, read-only, in DuckDB's SQL."""
        return self._call("sql", query=query)

    def _call(self, operation: str, **arguments: object) -> Any:
        environment = os.environ | {"FLAWLINE_PROJECT": str(self.path)}
        return call(Request(operation, arguments, environment), self._log)

    def _log(self, line: str) -> None:
        if not self.quiet:
            print(line, file=sys.stderr, flush=True)


def _listed(names: Names | None) -> list[str]:
    """One name stands for a list of it. The worker refuses what is no name."""
    if names is None:
        return []
    return list(names) if isinstance(names, list | tuple | set) else [names]  # type: ignore[list-item]


def _located(path: str | os.PathLike[str] | None) -> str | None:
    """From the caller's working directory. What is not there, such as an address on the hub, stays as written."""
    if path is None:
        return None
    found = Path(path).expanduser()
    return str(found.absolute()) if str(path) and found.exists() else str(path)
