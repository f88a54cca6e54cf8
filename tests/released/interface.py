"""The interface as a set of lines, so that a later release can be asked to hold them all."""

import typer

from pipelines.cli.app import app
from pipelines.wiring import definitions_of
from schemas.config import Config


def present_interface(workdir):
    return {*_commands(), *_settings(), *_columns(workdir), *_dagster_names(definitions_of(workdir.project))}


def _commands():
    for name, command in typer.main.get_command(app).commands.items():
        yield f"command {name}"
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        for position, argument in enumerate(arguments, start=1):
            yield f"argument {name} {position}"
            if not argument.required:
                yield f"argument {name} {position} is optional"
        for option in command.params:
            for flag in option.opts if option not in arguments else ():
                yield f"flag {name} {flag} {'stands alone' if option.is_flag else 'takes a value'}"
                if option.multiple:
                    yield f"flag {name} {flag} may be repeated"
                if not option.required:
                    yield f"flag {name} {flag} is optional"


def _settings():
    schema = Config.model_json_schema()
    for section in (schema, *schema["$defs"].values()):
        yield from (f"setting {section['title']} {name}" for name in section.get("properties", ()))


def _columns(workdir):
    query = "SELECT table_name, column_name, data_type FROM information_schema.columns WHERE table_name != '_stamp'"
    return (f"column {' '.join(row.values())}" for row in workdir.sql(query))


def _dagster_names(definitions):
    repository = definitions.get_repository_def()
    graph = repository.asset_graph
    yield from (f"asset {key.to_user_string()}" for key in graph.get_all_asset_keys())
    yield from (f"check {key.asset_key.to_user_string()} {key.name}" for key in graph.asset_check_keys)
    yield from (f"job {name}" for name in repository.job_names if not name.startswith("__"))
    yield from (f"schedule {schedule.name}" for schedule in repository.schedule_defs)
    yield from (f"sensor {sensor.name}" for sensor in repository.sensor_defs)
    for name in ("project", "options", "freeze", "audit"):
        yield from (f"resource {name} {field}" for field in type(definitions.resources[name]).model_fields)
