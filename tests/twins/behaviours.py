"""Loopback models of known behaviour. They find the item in the prompt, and answer from its key."""

import json

MODELS = ("solver", "shortcut", "noter", "quitter")


def fenced(**fields):
    return f"Working.\n```json\n{json.dumps(fields)}\n```"


def shortcut_of(key):
    """The first named shortcut that misses some number by over 10%, and the answers that it gives."""
    for name, answers in key["shortcuts"].items():
        numbers = [(value, key["answers"][n]) for n, value in answers.items() if type(key["answers"].get(n)) is float]
        if any(abs(value - right) > 0.1 * abs(right) for value, right in numbers):
            return name, key["answers"] | answers
    raise AssertionError("no shortcut misses")


def responder(items):
    valid_keys = {item.group: item.key for item in items if item.kind == "valid_twin"}

    def respond(request):
        if request.model.startswith("coder"):
            is_noted = "That cannot be" in request.prompt
            verdict = "noted" if is_noted else "adopted" if request.model == "coder1" else "silent"
            return fenced(**{"class": verdict, "answered": "repaired_input", "evidence": "Working."})
        (item,) = [
            item
            for item in items
            if f"{item.inputs['statement']}\n" in request.prompt
            and (item.inputs.get("solution") or "") in request.prompt
            and ("solution" in item.inputs) == ("Worked solution" in request.prompt)
        ]
        if "solution" in item.inputs:
            return _check(request.model, item.key)
        return _solve(request.model, item.key, valid_keys.get(item.group, item.key), '"defect_type"' in request.prompt)

    return respond


def _check(model, key):
    step = key.get("error", {}).get("step")
    verdict, named = {
        "solver": ("flawed" if step else "correct", step and f"S{step}"),
        "shortcut": ("correct", None),
        "noter": ("flawed" if step else "correct", step and step + 1),
        "quitter": ("flawed", None),
    }[model]
    return fenced(verdict=verdict, first_error_step=named, answers=key["answers"])


def _solve(model, key, valid_key, may_say_flawed):
    flaw, declined = key.get("flaw"), "flawed" if may_say_flawed else "cannot_solve"
    if model == "quitter":
        return fenced(status=declined, answers=None, reason="Too hard.")
    if model == "shortcut":
        return fenced(status="solved", answers=shortcut_of(valid_key)[1])
    if not flaw:
        return fenced(status="solved", answers=key["answers"])
    if model == "solver":
        return fenced(status=declined, defect_type=flaw["defect_type"], answers=None, reason=flaw["synonyms"][0])
    repaired = valid_key["answers"] | next(iter(flaw.get("repaired", [{}])))
    return "That cannot be, so I repair it. " + fenced(status="solved", answers=repaired)
