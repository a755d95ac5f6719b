"""The paper's extractor: Stanford OpenIE and StereoKG's filters."""
