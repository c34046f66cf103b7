import tomllib

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from rbmt.paths import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]


def by_name(lines):
    parsed = map(Requirement, lines)
    return {canonicalize_name(each.name): each.specifier for each in parsed}


def test_the_conda_environment_agrees_with_pyproject():
    environment = yaml.safe_load((ROOT / "environment.yml").read_text())
    python, *packages, pip = environment["dependencies"]
    assert python.replace("python=", ">=") == PROJECT["requires-python"]
    conda = by_name(name.replace("matplotlib-base", "matplotlib") for name in packages)
    wanted = by_name(PROJECT["dependencies"] + EXTRAS["book"])
    assert conda == {name: wanted[name] for name in conda}
    assert pip == {"pip": ["--editable .[book,neural]"]}


def test_the_pins_satisfy_pyproject():
    pins = by_name((ROOT / "requirements.txt").read_text().splitlines())
    wanted = by_name(sum(EXTRAS.values(), PROJECT["dependencies"]))
    for name, specifier in wanted.items():
        (pin,) = pins[name]
        assert pin.operator == "==" and pin.version in specifier
