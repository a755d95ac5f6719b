"""The sandbox from Python. docs/splits.md has a tour."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from folkgraph.graph.build.publish import publish
from folkgraph.graph.query.filters import Where
from folkgraph.rating.records import rated_study
from folkgraph.rating.sheets import check_sheet, write_sheet
from folkgraph.rating.studies import Study, create_study
from folkgraph.schema.errors import FolkgraphError, unknown
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.rubrics import RaterKind
from folkgraph.splits.context import Context
from folkgraph.splits.corpus.building import Built, build_splits
from folkgraph.splits.corpus.demographics import read_demographics
from folkgraph.splits.corpus.importing import import_tables
from folkgraph.splits.corpus.seeds import suggest_seeds
from folkgraph.splits.corpus.tables import Labelling
from folkgraph.splits.corpus.topics import DEFAULT_TOPICS, read_topics
from folkgraph.splits.corpus.topics_from_model import propose_topics
from folkgraph.splits.corpus.validation import Validation, validate
from folkgraph.splits.hypotheses.batches import refresh, run_batch
from folkgraph.splits.hypotheses.hypothesis import Hypothesis, numbered_hypotheses, read_hypotheses
from folkgraph.splits.hypotheses.proposals.from_data import from_data
from folkgraph.splits.hypotheses.proposals.from_graph import from_graph
from folkgraph.splits.hypotheses.proposals.from_model import CONTEXTS, from_model, read_paper
from folkgraph.splits.index.store import OTHERS, Split, Splits, changing_splits, known_name, replace_splits
from folkgraph.splits.reports.case_study import CaseStudy, against_each_contrast, read_lexicon
from folkgraph.splits.reports.explanation import Explanation, explain
from folkgraph.splits.reports.proportions import proportions
from folkgraph.splits.reports.results import promising, records, results_frame, supported
from folkgraph.splits.reports.study import RUBRIC, Unexpectedness, draw_subjects, report
from folkgraph.splits.reports.triviality import TrivialityReport, triviality_report
from folkgraph.splits.user_json import split_terms
from folkgraph.workspace.files import scratch_folder
from folkgraph.workspace.hypotheses import delete_hypotheses, saved_results
from folkgraph.workspace.ratings import study_ratings
from folkgraph.workspace.workspace import Workspace

File = Path | str
Files = File | Sequence[File]
Definitions = File | Mapping[str, Any]

_FEW_POSTS = 2000  # on a topic: its top 0.5% is then under ten


class Sandbox:
    """The splits and hypotheses of a workspace. No method tells who is in a demographic.

    With `processes` above 1, a script needs the usual `if __name__ == "__main__":` guard.
    """

    def __init__(
        self,
        workspace: File | Workspace = "folkgraph-data",
        *,
        progress: Progress = silent,
        scheduler: str | None = None,
        processes: int = 1,
    ) -> None:
        self.ws = workspace if isinstance(workspace, Workspace) else Workspace(workspace)
        self._context = Context(self.ws, progress, scheduler, processes)

    def seeds(self, dumps: Files, seeds: str | Sequence[str]) -> pd.DataFrame:
        """Other subreddits, by the Jaccard and cosine overlap of their users with those of the seeds."""
        return suggest_seeds(self._context, _paths(dumps), _several(seeds))

    def validate(self, dumps: Files, demographics: Definitions | None = None) -> Validation:
        """Check group-ness against what users say of themselves. The paper's demographics by default."""
        return validate(self._context, _paths(dumps), read_demographics(demographics))

    def build(
        self,
        dumps: Files,
        topics: Definitions | None = None,
        demographics: Definitions | None = None,
        only: Sequence[str] = (),
    ) -> Built:
        """Make splits from raw dumps, on all the topics (by default, folkgraph's own) or `only` some."""
        keywords = read_topics(topics)
        chosen = [known_name("topic", name, keywords) for name in _several(only)] or keywords
        definitions = None if demographics is None else read_demographics(demographics)
        built = build_splits(
            self._context, _paths(dumps), definitions, {name: keywords[name] for name in chosen}
        )
        self._publish()
        return built

    def topics(self, categories: str | Sequence[str] = (), count: int = 10) -> dict[str, Any]:
        """Topics for `build`: up to `count` in each category from a language model, or the default set."""
        if categories:
            return propose_topics(self._context, _several(categories), count)
        return dict(json.loads(DEFAULT_TOPICS.read_bytes()))

    def import_posts(
        self,
        posts: Files | pd.DataFrame,
        *,
        columns: Mapping[str, str | None] | None = None,
        demographic: str | None = None,
        topic: str | None = None,
        encoding: str | None = None,
    ) -> pd.DataFrame:
        """Add a table of text, demographic, topic and optionally author. Returns the splits that it touched.

        `columns` gives other names for those, and `demographic` or `topic` one label for every row.
        The frame's `attrs` hold the number of `rows` read, and those `dropped` for each reason.
        """
        labels = _given({"demographic": demographic, "topic": topic})
        labelling = Labelling(_given(columns or {}), labels, encoding)
        with scratch_folder(self.ws.root) as folder:
            if isinstance(posts, pd.DataFrame):
                posts.astype("string").to_parquet(file := folder / "frame.parquet", index=False)
                posts = file
            imported = import_tables(self._context, _paths(posts), labelling)
        self._publish()
        frame = _splits_frame(imported.splits)
        frame.attrs = {"rows": imported.rows, "dropped": imported.dropped}
        return frame

    def splits(self) -> pd.DataFrame:
        """Each demographic and topic, with its numbers of posts and known authors."""
        return _splits_frame(Splits(self.ws).all)

    def remove(self, demographic: str | None = None, topic: str | None = None) -> pd.DataFrame:
        """Delete the splits of a demographic, a topic or both, with the hypotheses that needed them."""
        if not (demographic or topic):
            raise FolkgraphError("name the demographic or the topic to remove")
        with changing_splits(self.ws):
            gone = Splits(self.ws).select(demographic, topic)
            replace_splits(self.ws, gone, [])
            refresh(self._context)
        self._publish()
        return _splits_frame(gone)

    def propose(
        self,
        source: str = "data",
        *,
        target: str | None = None,
        contrast: str = OTHERS,
        topic: str | None = None,
        count: int = 10,
        context: str = "full",
        paper: str | Path | None = None,
        where: Where | None = None,
        function_words: bool = False,
        screen: bool = True,
    ) -> pd.DataFrame:
        """Up to `count` hypotheses for each target and topic (all by default), ready for `test`.

        `source` is `data` (perhaps with `function_words`), `graph` (`where` filters its claims) or
        `model`, which is given a level of `context`, or a `paper`: its text, or a text file's Path.
        With `screen`, half of the authors choose among the themes of the last two, as they do for `data`.
        """
        comparisons = Splits(self.ws).comparisons(target, contrast, topic)
        if context not in CONTEXTS:
            raise unknown("context", context, CONTEXTS)
        if (paper is not None and source != "model") or (where and source != "graph"):
            raise FolkgraphError("a paper is for the source `model`, and a filter of claims for `graph`")
        match source:
            case "data":
                found = list(from_data(self._context, comparisons, count, function_words))
            case "graph":
                found = list(from_graph(self._context, comparisons, where, count, screen))
            case "model":
                text = read_paper(paper) if isinstance(paper, Path) else paper
                found = list(
                    from_model(self._context, comparisons, count, context, text, screen and not text)
                )
            case _:
                raise unknown("source", source, ["data", "graph", "model"])
        columns = [name for name in Hypothesis.model_fields if name != "seed_terms"]
        return pd.DataFrame([each.model_dump(mode="json") for each in found], columns=columns)

    def test(
        self,
        hypotheses: File | pd.DataFrame | Iterable[Mapping[str, Any]],
        *,
        save: bool = True,
        triviality: bool = True,
    ) -> pd.DataFrame:
        """Test a batch: a row for each hypothesis, in order. With `save`, the results go into the graph."""
        if isinstance(hypotheses, File):
            batch = read_hypotheses(Path(hypotheses))
        else:
            batch = numbered_hypotheses(
                records(hypotheses) if isinstance(hypotheses, pd.DataFrame) else hypotheses
            )
        results = run_batch(self._context, batch, save=save, triviality=triviality)
        self._publish()
        return results_frame(results)

    def cautions(self, tested: pd.DataFrame) -> list[str]:
        """What to bear in mind about the results of a batch."""
        found, saved = [], self.results().merge(tested[["id", "q_value"]], on="id", suffixes=("", "_now"))
        if outweighed := saved["id"][saved["q_value"] != saved["q_value_now"]].nunique():
            found.append(f"{outweighed:,} of them keep their q from another batch: see `splits results`.")
        posts = self.splits().groupby("topic")["posts"].sum()[tested["topic"].unique()]
        if small := ", ".join(posts.index[posts < _FEW_POSTS]):
            found.append(f"These topics have so few posts that only a stark difference can show: {small}.")
        return found

    def results(self) -> pd.DataFrame:
        """Every saved hypothesis, with its result in the largest batch that tested it."""
        with self.ws.ledger.read() as db:
            return results_frame(saved_results(db))

    def delete(self, ids: str | Sequence[str]) -> pd.DataFrame:
        """Delete saved hypotheses, and return them. The rest of their batches keep their q."""
        with self.ws.lock("splits"), self.ws.ledger.write() as db:
            deleted = delete_hypotheses(db, _several(ids))
        self._publish()
        return results_frame(deleted)

    def promising(self, max_q: float = 0.05, share: float = 0.3) -> pd.DataFrame:
        """The two-stage filter: of the saved hypotheses with q below `max_q`, the least trivial `share`."""
        return promising(self.results(), max_q, share)

    def explain(self, id: str, examples: int = 5) -> Explanation:
        """The terms that drive a result, example posts, and the share of its most prolific author."""
        return explain(self.ws, id, examples)

    def proportions(
        self, lexicon: str | Sequence[str], target: str, topics: str | Sequence[str], contrast: str = OTHERS
    ) -> pd.DataFrame:
        """The paper's table 1. Give first the topic on which the lexicon should be commoner."""
        return proportions(Splits(self.ws), split_terms(lexicon), target, contrast, _several(topics))

    def case_study(
        self, lexicon: Path | str | Sequence[str], target: str, topics: str | Sequence[str], save: bool = True
    ) -> CaseStudy:
        """The paper's section 3.5 for a lexicon of your own, or the Path of a file of its terms.

        Give first the topic on which it should be commoner.
        """
        terms = read_lexicon(lexicon) if isinstance(lexicon, Path) else split_terms(lexicon)
        shares = self.proportions(terms, target, topics)
        batch = against_each_contrast(Splits(self.ws), terms, target, _several(topics))
        return CaseStudy(shares, self.test(batch, save=save))

    def triviality(self, max_q: float = 0.05) -> TrivialityReport:
        """Of the saved hypotheses: how lift goes with triviality, and triviality by source and prompt."""
        return triviality_report(self.results(), max_q)

    def sample(
        self,
        sheet: Path | None = None,
        size: int = 500,
        max_q: float = 0.05,
        seed: int = 0,
        overwrite: bool = False,
    ) -> tuple[Study, int]:
        """Draw supported hypotheses into a rating study, and perhaps a sheet. Returns it and their number."""
        if sheet:
            check_sheet(sheet, overwrite)
        subjects = draw_subjects(supported(self.results(), max_q), size, seed)
        study = create_study(self.ws, RUBRIC, subjects, seed)
        if sheet:
            write_sheet(study, sheet, overwrite)
        return study, len(subjects)

    def unexpectedness(self, study: int | None = None, kind: RaterKind | None = None) -> Unexpectedness:
        """A study's ratings against triviality. By default: people's, of the study that was rated last."""
        with self.ws.ledger.read() as db:
            rated, kind = rated_study(db, study, kind, RUBRIC.name)
            return report(rated.number, kind, self.results(), study_ratings(db, rated.number, kind))

    def _publish(self) -> None:
        if self.ws.pending():
            publish(self.ws, self._context.progress)


def _given(options: Mapping[str, str | None]) -> dict[str, str]:
    return {name: value for name, value in options.items() if value is not None}


def _several(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _paths(files: Files) -> list[Path]:
    return [Path(files)] if isinstance(files, File) else [Path(file) for file in files]


def _splits_frame(splits: Iterable[Split]) -> pd.DataFrame:
    return pd.DataFrame(map(asdict, splits), columns=["demographic", "topic", "posts", "authors", "origin"])
