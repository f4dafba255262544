"""The commands and the Python in the README and docs/ run as written, each page in a folder of its own."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

import byhand
from byhand.catalogue import Catalogue
from byhand.documents import reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_page_runs(page, cli, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    midterm = tmp_path / "examples/nlp-midterm.toml"  # three papers show as much as thirty
    midterm.write_text(midterm.read_text(encoding="utf-8").replace("variants = 30", "variants = 3"), "utf-8")
    shutil.copy(ROOT / "examples" / "compound_interest.md", tmp_path)
    for number, (language, code) in enumerate(blocks(page)):
        if language == "python":
            script = tmp_path / ("compound_interest.py" if "topic_from" in code else f"block{number}.py")
            script.write_text(code, encoding="utf-8")
            runpy.run_path(str(script), run_name="__main__")
            continue
        for line in re.split(r"\n| && ", code.replace("\\\n", " ")):
            program, *words = shlex.split(line, comments=True) or [""]
            if Path(program).name == "byhand":
                status, _, message = cli(*words)
                assert status == 0, f"{line}\n{message}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_readme_example_is_real():
    example = re.search(r"```text\n(.*?)```", PAGES[0].read_text(encoding="utf-8"), re.S)[1]
    printed = str(byhand.solve("precision-recall-f1", tp=6, fp=2, fn=4, tn=8)).split()
    assert " ".join(example.split()) in " ".join(printed)


def test_ci_runs_the_readmes_test_command():
    (command,) = [line for _, code in blocks(PAGES[0]) for line in code.splitlines() if "pytest" in line]
    assert command in (ROOT / ".ci/run").read_text(encoding="utf-8")


@pytest.mark.parametrize("topic", Catalogue().all().values(), ids=lambda topic: topic.id)
def test_command_to_try_works(topic, cli):
    status, output, message = cli(*shlex.split(reference.command(topic))[1:])
    assert (status, message) == (0, "")
    assert "Step 1." in output
