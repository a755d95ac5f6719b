"""Text that is no file of posts, and would give nonsense if each line were read as one."""

import re

from folkgraph.ingest.sources.streams import InputFile

_SAVE = "save its posts as CSV or JSON"
#: By how the file starts.
_OTHER_FORMATS = {
    rb"%pdf": f"it is a PDF document, not a file of posts; {_SAVE}",
    rb"<!doctype|<html|<\?xml|\{\\rtf": f"it is a marked-up document, not a file of posts; {_SAVE}",
    rb"@prefix|prefix \w*:|<http": "it is a graph, not a file of posts; use `folkgraph import`",
    rb"version https://git-lfs": "it is a Git LFS pointer, not the file itself; run `git lfs pull`",
    rb"\[?\s*\{\s*'\w+':": "it holds Python's printout of records; write them with json.dumps, one a line",
    rb'(var |let |const )?[\w.]+\s*[=(]\s*[\[{]\s*["{]': "it is a script; delete all but its JSON",
    rb"\[?[\d./]{6,}, \d+:\d\d[^,\n]{0,12}( - |\] )": f"it is a chat log with names in its lines; {_SAVE}",
}
_CODE_SUFFIX = re.compile(r"\.(js|xml|html?|ya?ml|toml|sql|py|mbox|eml|srt|vtt|warc|arff|conllu?|ris|bib)")
_CODE = re.compile(
    r"""\s* (?: [\[\]{}(),;]+ $ | "\w+" \s* :  # JSON
    | <\w+ [^>]* /> $ | <(?!p>) (\w+) .* </\1> $  # XML; a post may be a paragraph of HTML
    | INSERT\ INTO | (?:-\ )? [a-z_]+ : (?:\ |$) )  # SQL and YAML""",
    re.VERBOSE,
)


def refuse_other_formats(source: InputFile, head: bytes) -> None:
    for start, cause in _OTHER_FORMATS.items():
        if re.match(start, head.lstrip()[:200], re.IGNORECASE):
            raise source.error(cause)


def refuse_code(source: InputFile, head: bytes) -> None:
    lines = [line[:500] for line in source.decode(head).splitlines()[:100] if line.strip()]
    if _CODE_SUFFIX.fullmatch(source.suffix) or sum(bool(_CODE.match(line)) for line in lines) > 0.8 * len(
        lines
    ):
        raise source.error(f"its lines are not posts; {_SAVE}, or pass --text-column 1 if they are")
