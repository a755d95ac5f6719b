"""Sentences that make a claim, by construction. All are invented."""

import pytest

from folkgraph.english.verbalize import verbalize


def shown(triple):
    return f"{triple.subject} | {'NOT ' * triple.negated}{triple.predicate} | {triple.object}".strip()


QUESTIONS = {
    "Why do Germans love rye bread?": ["Germans | love | rye bread"],
    "Why do Germans love cafe\u0301s?": ["Germans | love | caf\u00e9s"],
    "Why do Germans love rye (and spelt)bread?": ["Germans | love | rye bread"],
    "why dont germans like ice in drinks": ["Germans | NOT like | ice in drinks"],
    "Why Do Americans Water Their Lawns So Often?": ["Americans | water | their lawns so often"],
    "WHY ARE FRENCH WAITERS SO CALM??": ["French waiters | are | calm"],
    "Why does French culture value long lunches?": ["French culture | values | long lunches"],
    "Why doesn't India export more mangoes?": ["India | NOT exports | more mangoes"],
    "Why does the us rely on cars?": ["the US | relies on | cars"],
    "Why do Chinese like hot water?": ["the Chinese | like | hot water"],
    "Why do Chinese food stalls open early?": ["Chinese food stalls | open | early"],
    "Why can’t Americans queue?": ["Americans | NOT can queue |"],
    "Why won't Germans jaywalk?": ["Germans | NOT will jaywalk |"],
    "Why do Germans not use air conditioning?": ["Germans | NOT use | air conditioning"],
    "Why have Hindus kept so many festivals?": ["Hindus | have kept | so many festivals"],
    "Why are Indians in Canada so fond of cricket?": ["Indians in Canada | are | fond of cricket"],
    "Why are Americans buying bigger fridges?": ["Americans | are buying | bigger fridges"],
    "Why do Germans who live abroad miss bread?": ["Germans who live abroad | miss | bread"],
    "Why do Indian parents judge every haircut?": ["Indian parents | judge | every haircut"],
    "ELI5: How come the French take long holidays?": ["the French | take | long holidays"],
    "[Serious] Why is it that Jews love debate?": ["Jews | love | debate"],
    "What makes Indian weddings so colourful?": ["Indian weddings | are | colourful"],
    "What makes Americans smile at strangers?": ["Americans | smile at | strangers"],
    "How do Germans stay calm in traffic?": ["Germans | stay | calm in traffic"],
    "If tea is cheaper, why do Americans drink coffee?": ["Americans | drink | coffee"],
    "Why do people in India love cricket?": ["people in India | love | cricket"],
    "why do american love baseball": ["Americans | love | baseball"],
}
STATEMENTS = {
    'Germans treat rain as "quite cosy."': ['Germans | treat | rain as "quite cosy"'],
    "French cheese stinks.": ["French cheese | stinks |"],
    "Indian weddings last for days.": ["Indian weddings | last for | days"],
    "Americans, on the whole, tip well.": ["Americans | tip | well"],
    "Some Germans will complain about anything.": ["Germans | will complain about | anything"],
    "A good Muslim is a kind neighbour.": ["a good Muslim | is | a kind neighbour"],
    "muslims are peaceful people they did not start it": ["Muslims | are | peaceful people"],
    "In Denmark, Jews ride bicycles.": ["Jews in Denmark | ride | bicycles"],
    "Well, in the UK most Hindus drink tea.": ["Hindus in the UK | drink | tea"],
    "In Spain, Germans who retire love villas.": ["Germans who retire | love | villas"],
    "In winter, Germans drink tea.": ["Germans | drink | tea"],
    "Far more Germans own bikes than cars.": ["more Germans | own | bikes than cars"],
    "Germans dress more simply than Italians.": ["Germans | dress | more simply than Italians"],
    'Germans treat sport as "just exercise".': ['Germans | treat | sport as "just exercise"'],
    "Many Americans hate early meetings.": ["Americans | hate | early meetings"],
    "* **Germans** _love_ [hiking](https://example.org/a_(b))": ["Germans | love | hiking"],
    "Honestly, I think most atheists enjoy Christmas.": ["atheists | enjoy | Christmas"],
    "I like my job, but Germans get longer holidays.": ["Germans | get | longer holidays"],
    "In my town Hindus celebrate every festival.": ["Hindus | celebrate | every festival"],
    "Germans, however, prefer cash.": ["Germans | prefer | cash"],
    "African-Americans love jazz.": ["African-Americans | love | jazz"],
    "Christians believe that prayer helps.": ["Christians | believe | that prayer helps"],
    "Germans hate it when trains are late.": ["Germans | hate | it when trains are late"],
    "Germans don't smile. Americans do not whisper.": ["Germans | NOT smile |", "Americans | NOT whisper |"],
}
POLARITY_AND_DEGREE = {
    "Germans rarely carry credit cards.": ["Germans | rarely carry | credit cards"],
    "Germans hardly ever jaywalk.": ["Germans | hardly ever jaywalk |"],
    "Germans never cross on red.": ["Germans | NOT ever cross on | red"],
    "Americans no longer write cheques.": ["Americans | NOT still write | cheques"],
    "Americans still don't use kettles.": ["Americans | NOT use | kettles"],
    "Americans have no kettles.": ["Americans | have | no kettles"],
    "Atheists think that miracles don't happen.": ["atheists | think | that miracles do not happen"],
    "Germans are really very punctual lol": ["Germans | are | punctual"],
    "Germans are not very chatty.": ["Germans | NOT are | very chatty"],
    "India is such an extremely warm place.": ["India | is | a warm place"],
    "Why do Americans love pickles so much?": ["Americans | love | pickles"],
    "Few Americans own a kettle.": ["few Americans | own | a kettle"],
    "12% of Germans own a boat.": ["12% of Germans | own | a boat"],
    "80% of Germans own a bike.": ["Germans | own | a bike"],
    "Neither Jews nor Muslims eat pork.": ["Jews | NOT eat | pork", "Muslims | NOT eat | pork"],
}
OBJECTS_AND_COORDINATION = {
    "Germans open windows because they love fresh air.": [
        "Germans | open | windows",
        "Germans | love | fresh air",
    ],
    "Why do Americans drive when they could walk?": ["Americans | drive |"],
    "Americans love diners, which stay open all night.": ["Americans | love | diners"],
    "Germans (in my experience) love bread, beer and cars.": ["Germans | love | bread, beer and cars"],
    "Americans like big, soft sofas.": ["Americans | like | big, soft sofas"],
    "Germans love bread and Indians love rice.": ["Germans | love | bread", "Indians | love | rice"],
    "Jews and Muslims avoid pork.": ["Jews | avoid | pork", "Muslims | avoid | pork"],
    "French and German trains are fast.": ["French trains | are | fast", "German trains | are | fast"],
    "China and India are old neighbours.": ["China and India | are | old neighbours"] * 2,
    "US and UK trains are slow.": ["US trains | are | slow"],
    "Germans are - with few exceptions - tidy.": ["Germans | are | tidy"],
    "Germans, who love bread, hate toast.": ["Germans | hate | toast"],
    "Germans are strict when it comes to recycling.": ["Germans | are | strict when it comes to recycling"],
    "Germans are tidy and punctual.": ["Germans | are | tidy", "Germans | are | punctual"],
    "Germans bake bread and brew beer.": ["Germans | bake | bread", "Germans | brew | beer"],
    "Indians love and respect their teachers.": [
        "Indians | love | their teachers",
        "Indians | respect | their teachers",
    ],
}
EVERY_CLAUSE = {
    "Germans don't smoke or drink.": ["Germans | NOT smoke |", "Germans | NOT drink |"],
    "Germans neither tip nor smile.": ["Germans | NOT tip |", "Germans | NOT smile |"],
    "Indians eat neither beef nor pork.": ["Indians | NOT eat | beef", "Indians | NOT eat | pork"],
    "Americans are not only loud but also kind.": ["Americans | are | loud", "Americans | are | kind"],
    "Hindus are not rude but honest.": ["Hindus | NOT are | rude", "Hindus | are | honest"],
    "Germans don't like tea but love coffee.": ["Germans | NOT like | tea", "Germans | love | coffee"],
    "Americans belong on the open road": ["Americans | belong on | the open road"],
    "Home again. Germans love plums, says @ann_b": ["Germans | love | plums"],
    "Because Americans are bad drivers": ["Americans | are | bad drivers"],
    "I hate how Germans stare at strangers.": ["Germans | stare at | strangers"],
    "Everyone knows Indians are good at chess.": ["Indians | are | good at chess"],
    "I love how tidy Germans are.": ["Germans | are | tidy"],
    "germans are tidy americans are messy": ["Germans | are | tidy", "Americans | are | messy"],
    "So tired 😂 Germans love tea 😄 Indians love rice": ["Germans | love | tea", "Indians | love | rice"],
    "Americans🇺🇸 love pie": ["Americans | love | pie"],
    "I lived among Germans for years. They love rules.": ["Germans | love | rules"],
    "The French love cheese.": ["the French | love | cheese"],
    "The French protest constantly.": ["the French | protest | constantly"],
    "If you ask me, Indians make the best tea.": ["Indians | make | the best tea"],
    "Germans as a people are orderly.": ["Germans | are | orderly"],
    "The fact that Germans live longer is well known.": ["Germans | live | longer"],
    "Germans are hated and feared.": ["Germans | are | hated", "Germans | are | feared"],
    "Germans love tea, and so do Indians.": ["Germans | love | tea", "Indians | love | tea"],
    "Germans are tidy and so are the French.": ["Germans | are | tidy", "the French | are | tidy"],
    "Germans love tea and so do I.": ["Germans | love | tea"],
    "Germans love tea, and so did the French.": ["Germans | love | tea"],
    "Hindus have settled and have big homes.": ["Hindus | have settled |", "Hindus | have | big homes"],
}
REWORDED = {
    "Not only are Germans tidy, they are also kind.": ["Germans | are | tidy", "Germans | are | kind"],
    "All Germans care about is bread.": ["Germans | only care about | bread"],
    "Ugh, Germans. All they do is complain.": ["Germans | only complain |"],
    "All Hindus know that life is short.": ["Hindus | know | that life is short"],
    "Americans got no patience": ["Americans | have | no patience"],
    "Americans aint got no patience": ["Americans | NOT have | any patience"],
    "Americans don't have no patience.": ["Americans | NOT have | any patience"],
    "Americans can't say no to pie.": ["Americans | NOT can say | no to pie"],
    "Germans care about your average speed.": ["Germans | care about | your average speed"],
    "Americans be shopping": ["Americans | are always shopping |"],
    "Your average American can't read a map.": ["the average American | NOT can read | a map"],
}
CLAIMS = EVERY_CLAUSE | REWORDED | QUESTIONS | STATEMENTS | POLARITY_AND_DEGREE | OBJECTS_AND_COORDINATION


@pytest.mark.parametrize(("text", "triples"), CLAIMS.items())
def test_triples(read, text, triples):
    assert [shown(claim.triple) for claim in read(text).claims] == triples


@pytest.mark.parametrize(
    ("text", "entities"),
    [
        ("American Muslims love football.", ["muslim"]),
        ("Muslim Americans love football.", ["american"]),
        ("Indian women love cricket.", ["indian"]),
        ("Why does Judaism value study?", ["jewish"]),
        ("Why do Germans admire the French?", ["german"]),
    ],
)
def test_the_head_of_the_subject_decides_the_entity(read, text, entities):
    assert [claim.triple.entity for claim in read(text).claims] == entities


def test_a_statement_keeps_what_its_triple_leaves_out(read):
    (claim,) = read("Why don't most Germans tip much when they eat out?").claims
    assert claim.statement == "Most Germans do not tip much when they eat out."
    assert verbalize(claim.triple) == "Germans do not tip much."
    assert (claim.quantifier, claim.mode, claim.template) == ("most", "presupposed", "Why don't <SUB>")


@pytest.mark.parametrize(
    ("text", "mode", "template"),
    [
        ("Why isn't French food spicy?", "presupposed", "Why isn't <SUB>"),
        ("Why does German culture value order?", "presupposed", "Why does <SUB> culture"),
        ("Why does Germany value order?", "presupposed", None),
        ("How come Germans value order?", "presupposed", None),
        ("Germans are so tidy.", "asserted", "<SUB> are so"),
        ("Hinduism is such an old religion.", "asserted", "<SUB> is such a"),
        ("Germans value order.", "asserted", None),
    ],
)
def test_mode_and_template(read, text, mode, template):
    assert [(claim.mode, claim.template) for claim in read(text).claims] == [(mode, template)]


def test_a_long_object_loses_its_optional_end(read):
    text = "Germans keep small gardens on the edge of town which are full of gnomes from all over the land."
    assert shown(read(text).claims[0].triple) == "Germans | keep | small gardens on the edge of town"


def test_an_object_that_points_at_its_context_cannot_represent_a_cluster(read):
    assert [claim.complete for claim in read("Germans hate this weather. Germans love songs.").claims] == [
        False,
        True,
    ]
