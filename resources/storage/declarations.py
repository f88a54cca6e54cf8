"""When each contrast was declared. The time is stored before any reply is asked for, and never moves."""

import json

from flawline.errors import DamagedData, RefusedInput, suggest
from flawline.registry import find_benchmark
from resources.project import Project
from resources.storage.files import write_atomically
from schemas.settings.config_file import CONFIG_NAME
from schemas.settings.contrasts import Declaration, Declarations
from schemas.stored.manifests import check_format, now

FILE_NAME = "contrasts.json"


def read_declarations(project: Project) -> list[Declaration]:
    path = project.data / FILE_NAME
    if not path.exists():
        return []
    try:
        return Declarations.model_validate(check_format(json.loads(path.read_bytes()), path)).declarations
    except (ValueError, AttributeError) as error:
        raise DamagedData(
            f"{path}: this record of declared contrasts has been changed. Restore it, or delete it, which makes every "
            "contrast of existing replies exploratory."
        ) from error


def with_present_settings(project: Project) -> list[Declaration]:
    """The stored declarations, as they stand once the settings are taken in now. Renaming changes no time."""
    present = {settings.resolved(): name for name, settings in reversed(project.config.contrasts.items())}
    time, declarations = now(), []
    for stored in read_declarations(project):
        if stored.withdrawn_at is None:
            name = present.pop(stored.contrast, None)
            stored = stored.model_copy(update={"withdrawn_at": time} if name is None else {"name": name})
        declarations.append(stored)
    new = [Declaration(name=name, contrast=contrast, declared_at=time) for contrast, name in present.items()]
    return declarations + new[::-1]


def record_declarations(project: Project) -> None:
    _check_variants(project)
    with project.lock("contrasts"):
        if (declarations := with_present_settings(project)) != read_declarations(project):
            content = Declarations(declarations=declarations).model_dump_json(indent=2)
            write_atomically(project.data / FILE_NAME, f"{content}\n".encode())


def _check_variants(project: Project) -> None:
    """A misspelling found after the run could only be mended by a declaration that comes too late."""
    for name, settings in project.config.contrasts.items():
        contrast, known = settings.resolved(), project.variants(find_benchmark(settings.benchmark))
        for variant in (contrast.first.variant, contrast.second.variant):
            if variant not in known:
                raise RefusedInput(
                    f"{project.folder / CONFIG_NAME}, contrasts.{name}: {contrast.benchmark} has no variant "
                    f"{variant!r}.{suggest(variant, known)}"
                )
