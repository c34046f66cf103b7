"""Installs in new environments outside the checkout: `make test-install`."""

import os
import subprocess
import sys

import pytest

from rbmt.paths import ROOT

pytestmark = pytest.mark.install


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "-o", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def install(folder, requirement):
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    pip = [folder / "venv/bin/python", "-m", "pip", "install", "--quiet"]
    pins = ["--constraint", ROOT / "requirements.txt"]
    subprocess.run([*pip, *pins, requirement], check=True)


def rbmt(folder, *arguments):
    offline = {**os.environ, "RBMT_DOWNLOAD": "none", "HF_HUB_OFFLINE": "1"}
    command = [folder / "venv/bin/rbmt", *arguments]
    return subprocess.run(
        command, cwd=folder, env=offline, capture_output=True, text=True
    )


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_a_plain_install_translates_and_says_what_it_lacks(route, wheel, tmp_path):
    install(tmp_path, str(wheel) if route == "wheel" else f"git+{ROOT.as_uri()}")
    for preset in ("lexical", "thesis"):
        done = rbmt(
            tmp_path, "translate", "--preset", preset, "do you have a cheaper room"
        )
        assert done.stdout == "saya ingin kamar yang lebih murah\n"
    for extra, command in [
        ("book", "book"),
        ("neural", "translate --preset neural hi"),
    ]:
        done = rbmt(tmp_path, *command.split())
        assert done.returncode == 2
        assert f"[{extra}]" in done.stderr


def test_the_book_extra_builds_the_book_from_the_wheel(wheel, tmp_path):
    install(tmp_path, f"{wheel}[book]")
    done = rbmt(tmp_path, "book", "--out", "site", "--only", "02")
    assert done.returncode == 0, done.stderr
    page = tmp_path / "site/html/notebooks/02-discriminative-training.html"
    assert 'id="fig-6"' in page.read_text(encoding="utf-8")
