"""Programs that are fetched on first use, from Maven Central and conda-forge."""
