import os
import re
import subprocess
import sys
from pathlib import Path

import typer

from folkgraph.cli.app import app
from scripts.write_references import pages

ROOT = Path(__file__).parents[1]
DOCS = sorted(ROOT.glob("docs/*.md"))


def test_the_reference_pages_are_current():
    stale = [path.name for path, text in pages().items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run scripts/write_references.py"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in DOCS if f"(docs/{page.name})" not in readme] == []


def test_links_lead_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    broken = []
    for page in [ROOT / "README.md", *DOCS]:
        for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, name, anchor))
    assert broken == []


def test_the_commands_and_options_that_the_pages_show_exist():
    def unknown(words):
        command, words = root, words.split()
        while words and words[0].isalnum() and words[0].islower() and hasattr(command, "commands"):
            if (command := command.commands.get(words.pop(0))) is None:
                return True
        known = {"--help", *(name for each in command.params for name in each.opts + each.secondary_opts)}
        return any(word.startswith("--") and word not in known for word in words)

    root = typer.main.get_command(app)
    shown = [
        (page.name, words)
        for page in [ROOT / "README.md", *DOCS]
        for code in re.findall(r"```.*?```|`[^`]+`", page.read_text("utf-8"), re.DOTALL)
        for words in re.findall(r"(?:^|[ `])folkgraph ([^`'\"#|;&\n]+)", code, re.MULTILINE)
    ]
    assert len(shown) > 50
    assert [(page, words) for page, words in shown if unknown(words)] == []


def test_the_tutorial_runs(tmp_path):
    blocks = re.findall(
        r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(encoding="utf-8"), re.DOTALL
    )
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-ec", "".join(blocks)], cwd=tmp_path, env=environment, capture_output=True, text=True
    )

    assert done.returncode == 0, done.stderr
    assert re.search(r"\n +2 +2 .* Germans are punctual", done.stdout)
    assert "Germans are punctual" in (tmp_path / "study.html").read_text()
    assert '"b.text": "Germans are not punctual."' in done.stdout
    assert "Koreans eat kimchi" in (tmp_path / "claims.jsonl").read_text()
    assert '"lift": {"0.5": 2.0,' in done.stdout
    assert "kettles" in (tmp_path / "after.csv").read_text()
    assert "kettles" not in (tmp_path / "graph.ttl").read_text()
    assert "Birders" not in (tmp_path / "before.csv").read_text()
    assert "Birders love early mornings" in (tmp_path / "after.csv").read_text()
