"""The kinds of source that tell what is inside a host."""

from topogitops.sources.kind import Format, SourceKind
from topogitops.sources.node import nvidia_smi

KINDS = {
    "nvidia-smi": SourceKind(
        "nvlink",
        [Format(nvidia_smi.recognises, nvidia_smi.parse)],
        sample_command=(
            "pdsh",
            "-a",
            "nvidia-smi --query-gpu=fabric.clusterUuid,fabric.cliqueId --format=csv,noheader",
        ),
        update=nvidia_smi.update,
    ),
}
