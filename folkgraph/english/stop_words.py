"""Words that carry little meaning, in three sets of which each holds the one before."""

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
