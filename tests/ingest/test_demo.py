"""The demo's posts show what its README says that they do."""

import re

from typer.testing import CliRunner

import folkgraph
from folkgraph.cli.app import app


def test_the_demo_has_findings_a_dispute_a_trend_and_every_stance(demo_original):
    with folkgraph.open(demo_original.root) as project:
        findings, trends = project.findings().set_index("text"), project.trends()
        stances = project.cypher("MATCH (m:Mention) RETURN DISTINCT m.stance AS stance")["stance"]
    assert findings.loc[["Canadians are polite.", "Nurses are hard-working."], "voices"].min() >= 5
    assert findings.loc["Germans are punctual.", ["voices", "against"]].min() >= 5
    assert trends.query("q < 0.05 and change > 1")["text"].tolist() == [
        "Grandparents are good with technology."
    ]
    assert set(stances) == {"asks", "prescribes", "rejects", "reports"}


def test_the_demo_prints_its_funnel_and_strongest_findings(demo_workspace):
    result = CliRunner().invoke(app, ["demo", "--no-serve", "--workspace", str(demo_workspace.root)])

    assert result.exit_code == 0
    assert "Candidate sentences" in result.stdout
    assert re.search(r"\d+ +\d+ +Germans are punctual", result.stdout)
    assert "invented" in result.stderr
