"""Words that carry little meaning, in four sets of which each holds the one before."""

from folkgraph.english.predicates import is_adverb, verb_lemma
from folkgraph.english.tokens import words

#: Pure grammar. Every other word of a claim is one of its terms.
FUNCTION_WORDS = frozenset(
    words("""a an the this that these those some any such so very too as than and or but if not no
    am is are was were be been being do does did have has had will would can could
    of in on at to for from by with about into over it its they them their there s""")
)

#: Words that grammar alone would suggest.
STOP_WORDS = FUNCTION_WORDS.union(
    words("""all each every both either neither nor never other others another same own i me my we us our you
    your he him his she her theirs themselves itself one ones who whom whose which what when where why how
    here done doing having cannot may might must shall should because while although though much many more
    most less least just only also even still really quite always often again now then ever above across
    after against along among around before behind between down during like off onto out through toward
    towards under until up upon within without lot lots thing things something anything everything way""")
)

#: Words that frame what is said, and are not its subject matter.
VAGUE_WORDS = STOP_WORDS.union(
    words("""rarely usually sometimes enough rather since unlike despite yes two few certain normal real
    love hate want need think believe say get make go use take seem look know care tend keep call good bad
    people persons folks individuals humans""")
)

#: Words that posts on any subject are full of.
CHATTER = VAGUE_WORDS.union(
    words("""come give find try put let ask tell feel mean happen start end work help talk hear read
    guess suppose tend include depend become agree able likely sure okay yeah yep nope lol lmao haha omg
    idk imo tbh btw etc edit thanks thank sorry hey guy dude anyone someone everyone nobody anybody
    somebody everybody myself yourself ourselves himself herself whether unless else anyway gonna wanna
    dont doesnt didnt isnt cant ive thats youre theyre well better best great nice big little small long
    new old different whole bit kind sort stuff fact point case time day year today next last second
    three several various https http www com org html amp link user""")
)
_NOT_ADVERBS = ("family", "friendly", "ugly", "lonely", "italy", "elderly", "silly", "holy")


def is_content_word(word: str) -> bool:
    """Whether a lower-cased word says what a post is about.

    >>> [is_content_word(word) for word in ("essays", "the", "trying", "honestly", "won't", "re")]
    [True, False, False, False, False, False]
    """
    if len(word) <= 2 or "'" in word or (is_adverb(word) and word not in _NOT_ADVERBS):
        return False
    return CHATTER.isdisjoint([word, verb_lemma(word)])
