"""What every figure shares: its colours, and saving it."""

from pathlib import Path

from folkgraph.schema.errors import FolkgraphError, MissingExtraError
from folkgraph.workspace.outputs import check_output, output_file

try:
    from matplotlib.figure import Figure as Figure
except ModuleNotFoundError:
    raise MissingExtraError("a plot", "plots") from None

BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#b0b0b0"  # told apart in every kind of colour blindness
_FORMATS = (".svg", ".png", ".pdf")


def check_destination(path: Path, overwrite: bool = False) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise FolkgraphError(f"{path}: a plot's name ends in one of {', '.join(_FORMATS)}")
    check_output(path, overwrite)


def save(figure: Figure, path: Path, overwrite: bool = False) -> None:
    check_destination(path, overwrite)
    with output_file(path, overwrite) as draft:
        figure.savefig(draft, dpi=200)
