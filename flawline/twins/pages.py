"""What an item's page shows: its key beside the reply, the other of its pair, the certificate and a sketch."""

from flawline.benchmark import ItemView
from flawline.records import Case
from flawline.report.content import Block, Contrast, Table
from flawline.twins.problems import Key, Problem, key_of, problem_of, tier_of


def view_case(case: Case) -> ItemView:
    problem, key, detail = problem_of(case.item), key_of(case.item), case.grade.detail
    rows = []
    for quantity in problem.quantities:
        expected, tolerance = key.answers.get(quantity.name, ""), key.tolerance(quantity.name)
        if not isinstance(expected, str):
            expected = f"{expected:.6g} ± {tolerance.around(expected):.2g} {quantity.unit}"
        verdict = {True: "right", False: "wrong", None: ""}[detail.get("per_quantity", {}).get(quantity.name)]
        rows.append((quantity.name, expected, detail.get("written", {}).get(quantity.name, ""), verdict))
    blocks = _pair_blocks(problem, key)
    if key.twin and key.family and key.params and tier_of(case.item) == 2:
        from flawline.twins.sketches import sketch

        blocks.append(sketch(key.family, tuple(key.params.items())))
    statement = problem.statement + (f"\n\nWorked solution:\n{problem.solution}" if problem.solution else "")
    summary = _summary(problem, key)
    if answers := "; ".join(f"{name} = {expected.strip()}" for name, expected, *_ in rows if expected):
        summary += f" Answers: {answers}."
    if key.topic:
        summary += f" Topic: {key.topic}."
    return ItemView(statement, summary, ("Quantity", "Key", "Reply", "Grade"), rows, blocks)


def _summary(problem: Problem, key: Key) -> str:
    if key.flaw:
        fault = "Incomplete" if key.flaw.defect_type == "missing_data" else "Impossible"
        return f"{fault}: {key.flaw.description}"
    if key.error:
        return f"The worked solution first goes wrong at S{key.error.step}. {key.error.description}"
    if problem.solution:
        return "A correct worked solution."
    return "A valid problem." + (f" Its twin is flawed: {key.twin.flaw}" if key.twin and key.twin.flaw else "")


def _pair_blocks(problem: Problem, key: Key) -> list[Block]:
    if key.twin is None:
        return []
    own = problem.solution or problem.statement
    captions = ("Clean solution", "Flawed solution") if problem.solution else ("Valid twin", "Flawed twin")
    texts = (key.twin.text, own) if key.flaw or key.error else (own, key.twin.text)
    blocks: list[Block] = [Contrast(captions, texts, marks_changes=True)]
    if certificate := (key.flaw.certificate if key.flaw else key.twin.certificate):
        caption = "Certificate of the flawed twin, which both methods confirm"
        blocks.append(Table(caption, ("Quantity", "Value"), [(name, f"{v:g}") for name, v in certificate.items()]))
    return blocks
