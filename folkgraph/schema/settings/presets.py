"""Named sets of settings, by table."""

PRESETS: dict[str, dict[str, dict[str, object]]] = {
    # StereoKG, sections 3 and 4.1. The embedder and its threshold are those of the authors' code.
    "paper": {
        "entities": {"base": "stereokg"},
        "extraction": {"templates_only": True, "extractor": "openie", "mask_by_type": True},
        "clustering": {"method": "community_detection", "threshold": 0.82},
        "splits": {
            "ranking": "colbert",
            "window": 100,
            "on_topic": 0.8,
            "tolerance": 0.03,
            "min_posts": 2000,
        },
        "models": {
            "embedder": "sentence-transformers/all-MiniLM-L6-v2",
            "sentiment": "cardiffnlp/twitter-roberta-base-sentiment",
            "acceptability": "textattack/distilbert-base-uncased-CoLA",
            "precision": "fp32",
        },
    }
}
