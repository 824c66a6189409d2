"""The manual's examples run, and its links and names lead somewhere."""

import doctest
import importlib
import re
import runpy

import nbformat
import pytest

import ohio_lab as ol
from ohio_lab.analysis.catalogue import all_topics
from ohio_lab.cli.app import app
from ohio_lab.cli.experiments import TOPICS as TOPICS_IN_HELP
from support import ROOT

PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "data" / "README.md",
    *sorted(ROOT.glob("docs/*.md")),
]

WITH_EXAMPLES = [
    path
    for path in sorted(ROOT.glob("ohio_lab/**/*.py"))
    if re.search(r"^ *>>> ", path.read_text(encoding="utf-8"), re.MULTILINE)
]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "example.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    assert runpy.run_path("example.py")["ol"] is ol


@pytest.mark.parametrize("path", WITH_EXAMPLES, ids=lambda path: path.stem)
def test_docstring_examples_run(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    failed, tried = doctest.testmod(module, extraglobs={"ol": ol}, optionflags=doctest.ELLIPSIS)
    assert tried and not failed


def test_the_rules_file_is_its_python_twin(tmp_path):
    page = ROOT / "docs" / "rules.md"
    (tmp_path / "club.toml").write_text(blocks(page, "toml")[0])
    (tmp_path / "club.py").write_text(blocks(page, "python")[0])
    twin = runpy.run_path(tmp_path / "club.py")["club"]
    assert ol.rules(tmp_path / "club.toml") == ol.rules(twin, name="club")


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
                assert anchor in anchors, f"{page.name} links to {path}#{anchor}"


def test_every_command_topic_and_view_name_is_in_the_manual():
    manual = " ".join(page.read_text() for page in PAGES)
    commands = [command.callback.__name__ for command in app.registered_commands]
    for name in [
        *commands,
        *all_topics(),
        *(name for name in dir(ol.View) + dir(ol.PeskacView) if name[0] != "_"),
    ]:
        assert re.search(rf"`{name}\b", manual), name
    assert all(topic in TOPICS_IN_HELP for topic in all_topics())


FIGURE = re.compile(r"\d+(?:[.,]\d+)+%?|\d+%")


def printed_by(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
    return str([output.get("text") or output.data.get("text/plain") for output in outputs])


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_prints_each_figure_that_its_prose_states(path):
    notebook = nbformat.read(path, as_version=4)
    prose = " ".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    stated = set(FIGURE.findall(prose)) - {"95%"}
    assert stated <= set(FIGURE.findall(printed_by(notebook)))


def test_each_figure_in_the_readme_is_in_the_source_that_it_names():
    sections = dict(re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", PAGES[0].read_text(), re.MULTILINE))
    findings = re.findall(r"^- (.*)\]\((notebooks/.*?)\)", sections["Findings"], re.MULTILINE)
    claims = [
        (sentence, printed_by(nbformat.read(ROOT / path, as_version=4)))
        for sentence, path in findings
    ]
    claims.append((sections["Strength and speed"], (ROOT / "docs" / "performance.md").read_text()))
    assert len(claims) > 3
    for claim, source in claims:
        assert set() < set(FIGURE.findall(claim)) <= set(FIGURE.findall(source)), claim
