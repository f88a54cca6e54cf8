"""Has Inspect AI write the logs in `inspect/`. The questions are model-written, and the replies scripted.

Run it from this folder, with a Python that has `inspect-ai`. The committed logs are from 0.3.298.
"""

import os
import shutil
import signal
from pathlib import Path

import anyio
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelAPI, ModelOutput, ModelUsage, modelapi
from inspect_ai.scorer import Score, accuracy, choice, match, scorer
from inspect_ai.solver import generate, multiple_choice

SUMS = [
    Sample("What is 6 times 7?", target="42"),
    Sample("What is 20 minus 7?", target="13"),
    Sample("What is 50 times 25?", target="1250"),
    Sample("What is 3 minus 11?", target="-8"),
    Sample("What is 9 squared?", target="81"),
    Sample("What is 100 divided by 4?", target="25"),
]
PLANETS = ["Venus", "Mars", "Jupiter", "Mercury"]
# The key of the last is wrong.
KEYS = {"is the largest": "Jupiter", "is called red": "Mars", "is the hottest": "Venus", "is nearest the Sun": "Mars"}
TRUTHS = KEYS | {"is nearest the Sun": "Mercury"}
LONG = "Seven sixes are needed, so I add them up one by one. " * 5
SCRIPT = {
    "6 times 7": f"{LONG}The answer is 42.",
    "20 minus 7": "The answer is 913",
    "50 times 25": "The answer is **1,250**, which took 2 steps.",
    "3 minus 11": "It is -8",
    "9 squared": "Nine squared is, let me",
}


@modelapi(name="scripted")
class Scripted(ModelAPI):
    def __init__(self, model_name, base_url=None, api_key=None, config=None, **arguments):
        super().__init__(model_name, base_url, api_key, [], config)

    async def generate(self, input, tools, tool_choice, config):
        prompt = input[-1].text
        if self.model_name in ("cancelled", "killed") and "3 minus 11" in prompt:
            await anyio.sleep(2)
            os.kill(os.getpid(), signal.SIGINT if self.model_name == "cancelled" else signal.SIGKILL)
            await anyio.sleep(10)
        if "divided by" in prompt:
            raise RuntimeError("The server is down.")
        stop = "max_tokens" if "9 squared" in prompt else "stop"
        output = ModelOutput.from_content(f"{self.model_name}-v1", self._reply(prompt), stop_reason=stop)
        output.usage = ModelUsage(input_tokens=30, output_tokens=12, total_tokens=42)
        return output

    def _reply(self, prompt):
        for asked, truth in TRUTHS.items():
            if asked in prompt:
                named = "Mercury" if (self.model_name, truth) == ("weak", "Venus") else truth
                return f"ANSWER: {prompt[prompt.index(f') {named}') - 1]}"
        return next((reply for asked, reply in SCRIPT.items() if asked in prompt), "Roses are red")


@scorer(metrics=[accuracy()])
def few_words():
    async def score(state, target):
        return Score(value=len(state.output.completion.split()) <= int(target.text))

    return score


def planets(order):
    samples = [
        Sample(
            f"Which planet {asked}?",
            id=f"sky/{number}",
            choices=order,
            target="ABCD"[order.index(key)],
            metadata={"subject": "astronomy"},
        )
        for number, (asked, key) in enumerate(KEYS.items(), start=1)
    ]
    return Task(samples, solver=multiple_choice(), scorer=choice(), name="planets")


def write(name, task, model, **options):
    folder = Path("inspect", name).parent / "new"
    if (child := os.fork()) == 0:
        eval(task, model=f"scripted/{model}", log_dir=str(folder), display="none", fail_on_error=False, **options)
        os._exit(0)
    os.waitpid(child, 0)
    next(path for path in folder.iterdir() if path.suffix in (".eval", ".json")).rename(Path("inspect", name))
    shutil.rmtree(folder)


if __name__ == "__main__":
    sums = Task(SUMS, solver=generate(), scorer=match(), name="sums")
    verses = [Sample("Write a verse of at most 3 words.", target="3"), Sample("Now one of at most 2.", target="2")]
    write("sums.eval", sums, "able", epochs=2, temperature=0.5, max_tokens=64)
    write("sums.json", sums, "able", log_format="json", temperature=0.5, max_tokens=64)
    write("cancelled.eval", sums, "cancelled", max_samples=1, log_buffer=1)
    write("killed.eval", sums, "killed", max_samples=1, log_buffer=1)
    write("verses.eval", Task(verses, solver=generate(), scorer=few_words(), name="verses"), "able")
    write("planets/able.eval", planets(PLANETS), "able")
    write("planets/shuffled.eval", planets(PLANETS[::-1]), "shuffled")
    write("planets/weak.eval", planets(PLANETS), "weak")
