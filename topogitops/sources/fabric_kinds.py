"""The kinds of source that are a fabric tool's output, or a file that a site keeps."""

from topogitops.sources import ibnetdiscover, topograph_model
from topogitops.sources.kind import Format, SourceKind

_CABLING_SETTINGS = """\
adapters:
  exclude: ["mlx5_10", "mlx5_11"]
switches:
  exclude: ["storage-*"]
"""

KINDS = {
    "ibnetdiscover": SourceKind(
        "ib",
        [Format(ibnetdiscover.recognises, ibnetdiscover.parse)],
        default_command=("ibnetdiscover",),
        sample_command=("sudo", "ibnetdiscover"),
        sample_settings=_CABLING_SETTINGS,
    ),
    "topograph-model": SourceKind(
        "model", [Format(topograph_model.recognises, topograph_model.parse)], sample_command=("cat", "model.yaml")
    ),
}
