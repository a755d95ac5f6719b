"""The [sources] table."""

from folkgraph.schema.settings.section import Section


class SourceSettings(Section):
    """How posts are read from files and live services."""

    bots: tuple[str, ...] = (
        "AutoModerator",
        "autotldr",
        "autowikibot",
        "sneakpeekbot",
        "TotesMessenger",
        "TweetPoster",
        "Mentioned_Videos",
        "SaveVideo",
        "WikiSummarizerBot",
        "PoliticsModeratorBot",
    )
    """Authors whose posts are dropped. So are those of Reddit names that end in _bot, Bot or -ModTeam."""
