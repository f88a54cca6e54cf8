"""A small agent for analysis: it looks at the data, drafts a script, and has the model review its own draft.

It leaves the running of the script to Flawline's sandbox. AGENT_MODEL is a LiteLLM id, and AGENT_API_BASE is optional.
"""

import os
import re
from pathlib import Path

import litellm
import pandas as pd


def run(instruction: str, folder: Path) -> None:
    tables = [f"{path.name}:\n{pd.read_csv(path).describe().to_string()}" for path in sorted(folder.glob("data/*.csv"))]
    requests = [
        "\n\n".join([instruction, *tables, "You cannot run code. Reply with solution.py in one Python block."]),
        "Check your script against each sentence of the task. Reply with the final script in one Python block.",
    ]
    messages = []
    for request in requests:
        messages.append({"role": "user", "content": request})
        reply = ask(messages)
        messages.append({"role": "assistant", "content": reply})
        print(reply)
        if scripts := re.findall(r"```python\n(.*?)```", reply, re.DOTALL):
            (folder / "solution.py").write_text(scripts[-1], encoding="utf-8")


def ask(messages: list[dict[str, str]]) -> str:
    try:
        response = litellm.completion(os.environ["AGENT_MODEL"], messages, api_base=os.environ.get("AGENT_API_BASE"))
    except Exception as error:
        print(f"The model could not be asked: {error!r}")
        raise SystemExit(
            os.EX_TEMPFAIL
        ) from error  # Not the agent's failure: the task is not scored, and is put again.
    return response.choices[0].message.content or ""
