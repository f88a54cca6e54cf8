"""The items of Yang and Wang's public release of paired flawed engineering problems."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from flawline.errors import RefusedInput
from flawline.reading.text import json_lines, read_text
from flawline.records import Dataset, Item, Json
from flawline.twins.critique import read_step
from flawline.twins.problems import Flaw, ImplantedError, Key, Problem, Quantity, Tolerance, link_twins, make_item

SOURCE = "Yang and Wang, arXiv:2610.06668 (CC BY 4.0)"


def release_root(path: Path) -> Path:
    """The folder that holds `data/`, given that folder, its `runs/`, or one run."""
    for folder in (path, *path.resolve().parents[:2]):
        if any(folder.glob("data/*/items_*.jsonl")):
            return folder
    raise RefusedInput(f"{path}: this folder is not the public release, which has data/<version>/items_<split>.jsonl.")


def read_release_items(path: Path) -> Dataset:
    items = [item for of_set in read_item_sets(path).values() for item in of_set]
    return Dataset(link_twins(list({item.id: item for item in items}.values())), source=SOURCE)


def read_item_sets(path: Path) -> dict[tuple[str, str], list[Item]]:
    """By the version and the split that a run names."""
    items: dict[str, Item] = {}
    sets: dict[tuple[str, str], list[Item]] = {}
    for items_file in sorted(release_root(path).glob("data/*/items_*.jsonl")):
        rows = list(json_lines(read_text(items_file), items_file))
        if not rows:
            continue
        keys_file = items_file.with_name(items_file.name.replace("items_", "keys_", 1))
        keys = {row.get("id"): row for _, row in json_lines(read_text(keys_file), keys_file)}
        valid_answers = {key["pair"]: key["answers"] for key in keys.values() if key.get("pair") and key.get("answers")}
        for line, row in rows:
            if row.get("id") not in keys:
                raise RefusedInput(f"{items_file}, line {line}: {row.get('id')!r} has no key in {keys_file.name}.")
            with reading(f"{items_file}, line {line}, or its key"):
                item = _item(row, keys[row["id"]], valid_answers.get(row.get("pair")))
            if items.setdefault(item.id, item) != item:
                raise RefusedInput(f"{items_file}, line {line}: the id {item.id!r} is already used by another item.")
            sets.setdefault((items_file.parent.name, items_file.stem.removeprefix("items_")), []).append(item)
    if not items:
        raise RefusedInput(f"{path}: the release holds no items.")
    return sets


def _item(row: Json, key: Json, valid_answers: Json | None) -> Item:
    quantities = tuple(
        Quantity(name=asked["key"], unit=asked.get("unit") or "", choices=asked.get("choices") or ())
        for asked in row["quantities"]
    )
    flaw = None
    if key.get("status") == "ill_posed":
        flaw = Flaw(
            description=key["target"],
            defect_type=key.get("defect_type"),
            synonyms=key.get("synonyms") or (),
            repaired=(valid_answers,) if valid_answers else (),
        )
    stored = Key(
        answers={} if flaw else key["answers"],
        tolerances={
            name: Tolerance(relative=given.get("rtol", 0.01), absolute=given.get("atol", 0.0))
            for name, given in (key.get("tolerances") or {}).items()
        },
        flaw=flaw,
        family=row["family"],
        canary=row.get("canary"),
        error=_error(key) if key.get("verdict") == "flawed" else None,
    )
    solution = row["solution"] if "verdict" in key else None
    problem = Problem(statement=row["problem"], quantities=quantities, solution=solution)
    return make_item(row["id"], problem, stored, row.get("pair"))


def _error(key: Json) -> ImplantedError:
    return ImplantedError.model_validate(
        {
            "step": read_step(key["first_error_step"]) or key["first_error_step"],
            "name": key.get("op") or "unnamed",
            "category": key.get("op_category") or "other",
            "description": key.get("op_desc") or "",
            "answers": {name: value for name, value in (key.get("flawed_answers") or {}).items() if value is not None},
        }
    )


@contextmanager
def reading(place: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        raise RefusedInput(f"{place}: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from error
    except KeyError as error:
        raise RefusedInput(f"{place}: the field {error} is missing.") from error
    except (TypeError, AttributeError) as error:
        raise RefusedInput(f"{place}: a field has the wrong type ({error}).") from error
