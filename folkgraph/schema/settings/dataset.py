"""The [dataset] table."""

import re

from folkgraph.schema.settings.section import Section


class DatasetSettings(Section):
    """How reports, dataset folders and RDF exports name the study."""

    title: str = "What posts claim about social groups"
    """The study's title."""

    creator: str | None = None
    """Who made it: a person or an organisation."""

    license: str | None = None
    """An SPDX identifier such as CC-BY-4.0, the address of a licence, or its name."""

    @property
    def license_address(self) -> str | None:
        if re.fullmatch(r"[\w.+-]+", self.license or "", re.ASCII):
            return f"https://spdx.org/licenses/{self.license}"
        return self.license if re.fullmatch(r'https?://[^\s<>"{}|\\^`]+', self.license or "") else None
