"""Any pipeline, run by spaCy itself."""

from collections.abc import Iterator, Sequence

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from folkgraph.models.parsing.parse import Parse


class SpacyParser:
    batch = 64  # sentences

    def __init__(self, pipeline: Language) -> None:
        self._pipeline = pipeline
        self.tags = tuple(pipeline.pipe_labels["tagger"])
        for relation in (*pipeline.pipe_labels["parser"], "dep"):
            pipeline.vocab.strings.add(relation)

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Parse]:
        with self._pipeline.memory_zone():  # or the vocabulary would keep every word that it has ever seen
            return list(self._parses(sentences))

    def _parses(self, sentences: Sequence[Sequence[str]]) -> Iterator[Parse]:
        vocabulary, tagger = self._pipeline.vocab, self._pipeline.get_pipe("tagger").model  # type: ignore[attr-defined]
        docs = [
            Doc(vocabulary, list(words), sent_starts=[not place for place in range(len(words))])
            for words in sentences
        ]
        docs = list(self._pipeline.pipe(docs, batch_size=self.batch, disable=["tagger"]))
        for doc, scores in zip(docs, map(tagger.ops.to_numpy, tagger.predict(docs)), strict=True):
            relations, steps = doc.to_array(["DEP", "HEAD"]).T
            yield Parse(
                [self.tags[best] for best in scores.argmax(axis=1).tolist()],
                [vocabulary.strings[relation] for relation in relations.tolist()],
                (steps.astype(np.int64) + np.arange(len(doc))).tolist(),
                scores,
            )
