"""Named sets of settings, by table."""

PRESETS: dict[str, dict[str, dict[str, object]]] = {"paper": {}}
