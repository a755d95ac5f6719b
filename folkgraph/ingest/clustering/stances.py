"""What a wording affirms or denies, however the denial is put."""

from folkgraph.ingest.clustering.lexicon import DENYING, HABITUAL
from folkgraph.ingest.clustering.wording import Wording

_TELLING = DENYING | HABITUAL


def stance(wording: Wording) -> Wording:
    """The wording without its frequency, and with any denial as its negation.

    "Never tip", "rarely tip" and "do not tip" take one stance; "tip" and "always tip" take the other.

    >>> stance(Wording(("they",), False, ("have", "no", "humor")))
    Wording(subject=('they',), negated=True, said=('have', 'humor'))

    "Do not always tip" denies only the adverb, which therefore stays.
    """
    said, negated = wording.said, wording.negated
    if _TELLING.isdisjoint(said) or (negated and "always" in said):
        return wording
    # A later "no" may belong to something else: "like tea with no milk".
    denials = [place for place, word in enumerate(said[:2]) if word in DENYING]
    kept = (word for place, word in enumerate(said) if place not in denials and word not in HABITUAL)
    return wording._replace(negated=negated != (len(denials) == 1), said=tuple(kept))
