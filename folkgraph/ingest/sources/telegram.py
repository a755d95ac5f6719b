"""Telegram Desktop's export: chats whose messages hold their text in pieces."""

import re
from typing import Any

from folkgraph.extraction.privacy import USER

#: The start of an export of one chat, up to its list of messages.
CHAT_OPENING = re.compile(
    r'\{(?:\s*"(?:name|type|id)"\s*:\s*(?:"(?:[^"\\]|\\.)*"|\d+|null),){3}\s*"messages"\s*:'
)

_KINDS = re.compile(r"(?:personal|bot)_chat|saved_messages|replies|(?:private|public)_(?:\w*group|channel)")
_MARKDOWN = {"blockquote": "\n> {}\n\n", "strikethrough": "~~{}~~", "mention_name": USER}


def is_chat(value: dict[str, Any]) -> bool:
    return bool(_KINDS.fullmatch(str(value.get("type"))))


def message_record(message: Any, chat: dict[str, Any]) -> Any:
    """A message with its text in one piece, and what it needs to know of its chat."""
    if not isinstance(message, dict):
        return message
    text = message.get("text")
    return message | {
        "text": "".join(map(_written, text)) if isinstance(text, list) else text,
        "is_forwarded": "forwarded_from" in message,  # it is null where the account is gone
        # A personal chat has the name of a person, and a channel that of its author.
        "telegram_chat": {
            "id": chat.get("id"),
            "group": chat.get("name") if "group" in chat["type"] else None,
        },
    }


def _written(piece: Any) -> str:
    if not isinstance(piece, dict):
        return str(piece)
    kind, text = str(piece.get("type")), str(piece.get("text", ""))
    return _MARKDOWN.get(kind, "{}").format(text.replace("\n", "\n> ") if kind == "blockquote" else text)
