"""BERT's tokens, looked up word by word. Most words recur, so the tokenizer sees few of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from tokenizers import Tokenizer
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

_MOST_WORDS = 200_000  # that are kept


@dataclass(slots=True)
class Tokens:
    """A text's tokens. It answers as the tokenizer's own `Encoding` does."""

    ids: list[int]
    words: list[str]
    pieces: Mapping[str, list[int]]
    tokenizer: Tokenizer

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def type_ids(self) -> list[int]:
        return [0] * len(self.ids)

    def token_to_chars(self, token: int) -> tuple[int, int] | None:
        if not 0 < token < len(self.ids) - 1:
            return None
        words, start, piece = iter(self.words), 0, token - 1
        while piece >= len(self.pieces[word := next(words)]):
            start, piece = start + len(word) + 1, piece - len(self.pieces[word])
        if len(self.pieces[word]) == 1 and (len(word) == 1 or (word.isascii() and word.isprintable())):
            return start, start + len(word)
        first, last = self.tokenizer.encode(word, add_special_tokens=False).offsets[piece]
        return start + first, start + last


def splits_at_spaces(tokenizer: Tokenizer) -> bool:
    """Whether a word has the same tokens wherever it stands, and a text one mark at each end."""
    is_bert = isinstance(tokenizer.normalizer, BertNormalizer)
    return (
        is_bert and isinstance(tokenizer.pre_tokenizer, BertPreTokenizer) and len(tokenizer.encode("")) == 2
    )


class WordPieces:
    """For a tokenizer that `splits_at_spaces` and truncates."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        assert tokenizer.truncation
        self._tokenizer, self._longest = tokenizer, tokenizer.truncation["max_length"]
        self._opening, self._closing = tokenizer.encode("").ids
        self._pieces: dict[str, list[int]] = {}

    def encode(self, texts: Sequence[str]) -> list[Tokens]:
        if len(pieces := self._pieces) > _MOST_WORDS:
            pieces = self._pieces = {}  # a new one, since other threads may be reading the old
        split = [text.split(" ") for text in texts]
        new = list(set(chain.from_iterable(split)).difference(pieces))
        encodings = self._tokenizer.encode_batch_fast(new, add_special_tokens=False)
        pieces.update(zip(new, [each.ids for each in encodings], strict=True))
        found = []
        for words in split:
            ids = [self._opening, *chain.from_iterable(map(pieces.__getitem__, words))]
            ids[self._longest - 1 :] = [self._closing]
            found.append(Tokens(ids, words, pieces, self._tokenizer))
        return found
