"""A page in the system's Chromium."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright


@contextmanager
def open_page(width=1440, height=900):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, chromium_sandbox=os.geteuid() != 0)
        yield browser.new_page(viewport={"width": width, "height": height})
        browser.close()


@pytest.fixture
def page():
    with open_page() as opened:
        yield opened
