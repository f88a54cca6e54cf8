"""Takes the manual's pictures again: `./flawline.sh exec python docs/pictures.py [report] [ui]`. Needs chromium.

The report is the one that the README's first command makes. In the UI nothing is launched, so no score is pictured.
"""

import io
import re
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page

from tests.support.browser import open_page
from tests.support.manual import ROOT, keyless_commands
from tests.support.projects import Workdir
from tests.support.services import started_ui

PICTURES = ROOT / "docs" / "pictures"
REPORT_SIZE, UI_SIZE = (1100, 900), (1100, 940)
SETTLE_MS = 2000
# The model only lends its name to the dialogs. Should the night fall due meanwhile, it calls nobody.
SETTINGS = """
[models.sonnet]
command = ["false"]

[nightly]
models = ["sonnet"]
benchmarks = ["twins"]
time = "02:30"
"""
BACKFILL_OPTIONS = "resources:\n  options:\n    config:\n      budget_usd: 50"


def save(name: str, page: Page, part: Locator | None = None, height: int | None = None) -> None:
    """Of the window, or a part of it, in few colours so that the file is small."""
    page.mouse.move(0, 0)
    page.wait_for_timeout(SETTLE_MS)
    if tempfile.gettempdir() in (part or page.locator("body")).inner_text():
        sys.exit(f"The picture {name} would show a path of this machine.")
    picture = Image.open(io.BytesIO((part or page).screenshot())).convert("RGB")
    picture = picture.crop((0, 0, picture.width, height or picture.height))
    picture.quantize(128, Image.Quantize.FASTOCTREE).save(PICTURES / f"{name}.png", optimize=True)
    print(f"Wrote {name}.png", flush=True)


def picture_report(workdir: Workdir) -> None:
    shutil.copytree(ROOT / "examples", workdir.folder / "examples")
    first, *_ = keyless_commands((ROOT / "README.md").read_text())
    workdir.command(*first.words[1:])
    with open_page(*REPORT_SIZE) as page:
        page.goto(workdir.project.report.as_uri())
        save("report", page)


def materialise_button(page: Page, url: str) -> Locator:
    page.goto(f"{url}/locations/flawline/jobs/evaluate_twins")
    return page.get_by_role("button", name=re.compile("Materialize all"))


def pick_partitions(page: Page, url: str, models: list[str], splits: list[str]) -> Locator:
    materialise_button(page, url).click()
    page.get_by_role("button", name="Confirm").click()
    title = page.get_by_text("Launch runs to materialize")
    for names in (models, splits):
        page.get_by_text("Select a partition or create one").first.click()
        for name in names:
            page.get_by_text(name, exact=True).filter(visible=True).last.click()
        title.click()  # Closes the menu.
    return page.get_by_role("dialog").filter(has=title)


def replace_options(page: Page, options: str) -> None:
    page.get_by_role("dialog").last.locator(".CodeMirror-code").first.click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(options)
    page.wait_for_timeout(SETTLE_MS)


def picture_launchpad(page: Page, url: str) -> None:
    arrow = materialise_button(page, url).locator("xpath=following::button[1]")
    arrow.click()
    page.get_by_text("Open launchpad").click()
    page.get_by_role("button", name="Confirm").click()
    page.get_by_text("No errors").wait_for()
    page.get_by_placeholder("Partition").click()
    page.get_by_role("menuitem", name="|smoke").first.wait_for()  # What is typed before the list loads is lost.
    page.get_by_placeholder("Partition").fill("sonnet|tune")
    page.get_by_role("menuitem", name="sonnet|tune").dispatch_event("click")  # The mouse would raise a tooltip.
    page.get_by_text("partition/split: tune").wait_for()
    (options,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "ui.md").read_text(), re.S)
    replace_options(page, options)
    save("launchpad", page, page.get_by_role("dialog"), height=330)


def picture_backfill(page: Page, url: str) -> None:
    dialog = pick_partitions(page, url, ["sonnet"], ["eval", "hard"])
    dialog.get_by_text("Config", exact=True).click()
    page.get_by_role("button", name="Add config").click()
    page.get_by_text("Config Editor").wait_for()
    replace_options(page, BACKFILL_OPTIONS)
    page.get_by_role("button", name="Save config").click()
    save("backfill", page, dialog, height=640)


def picture_ui(workdir: Workdir) -> None:
    workdir.configure(SETTINGS)
    with started_ui(workdir) as ui, open_page(*UI_SIZE) as page:
        page.set_default_timeout(120_000)
        save("materialise", page, pick_partitions(page, ui.url, ["sonnet"], ["smoke"]))
        picture_launchpad(page, ui.url)
        picture_backfill(page, ui.url)
        page.goto(f"{ui.url}/automation")
        page.get_by_text("02:30").nth(3).wait_for()
        save("nightly", page, height=665)


if __name__ == "__main__":
    takers = {"report": picture_report, "ui": picture_ui}
    for wanted in sys.argv[1:] or takers:
        with tempfile.TemporaryDirectory() as folder:
            takers[wanted](Workdir(Path(folder)))
