"""The default extractor: rules over a dependency parse."""
