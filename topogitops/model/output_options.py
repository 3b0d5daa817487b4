"""The `outputs` section of cluster.yaml."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, field_validator, model_validator

from topogitops.model.base import Record
from topogitops.model.settings import Selection, Settings

_DNS_LABEL = r"[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_DNS_NAME = re.compile(rf"{_DNS_LABEL}(\.{_DNS_LABEL})*")
_LABEL_NAME = re.compile(r"[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?")
# The kubelet, the scheduler and the GitOps controllers act on these.
_FOREIGN_PREFIXES = frozenset(
    {
        "kubernetes.io",
        "beta.kubernetes.io",
        "node.kubernetes.io",
        "node-role.kubernetes.io",
        "app.kubernetes.io",
        "kustomize.toolkit.fluxcd.io",
    }
)


def is_dns_name(name: str) -> bool:
    return len(name) <= 253 and _DNS_NAME.fullmatch(name) is not None


def _check_dns_name(name: str) -> str:
    if not is_dns_name(name):
        raise ValueError(f"'{name}' is not a lower-case DNS name, which Kubernetes requires")
    return name


def _check_label_key(key: str) -> str:
    prefix, slash, name = key.rpartition("/")
    if not _LABEL_NAME.fullmatch(name) or (slash and not is_dns_name(prefix)):
        raise ValueError(f"'{key}' is not a Kubernetes label key such as example.com/rack")
    if prefix in _FOREIGN_PREFIXES:
        raise ValueError(f"'{key}' belongs to Kubernetes or its controllers. Use a prefix of your own")
    return key


DnsName = Annotated[str, AfterValidator(_check_dns_name)]
LabelKey = Annotated[str, AfterValidator(_check_label_key)]


class OutputOptions(Settings):
    hosts: Selection = Field(default=Selection(), description="The hosts that this output covers.")


class SlurmTreeOptions(OutputOptions):
    """topology.conf for Slurm's topology/tree plugin."""


class NodeLabelsOptions(OutputOptions):
    """Partial Node manifests that carry topology labels."""

    tier_labels: tuple[LabelKey, ...] = Field(
        default=(),
        description="Label keys, nearest tier first; further tiers get no label. Default: fabric.topograph.run/tier-N.",
    )
    node_domain: DnsName | None = Field(
        default=None, description="Appended to short host names, where Nodes go by their fully qualified name."
    )
    node_names: dict[str, DnsName] = Field(default={}, description="Node names by host, where the two differ.")

    @field_validator("tier_labels")
    @classmethod
    def _keys_differ(cls, keys: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(keys)) < len(keys):
            raise ValueError("each tier needs a key of its own")
        return keys


class Outputs(Record):
    """Each kind that is named here is rendered into outputs/CLUSTER/KIND/."""

    slurm_tree: SlurmTreeOptions | None = Field(default=None, alias="slurm-tree")
    node_labels: NodeLabelsOptions | None = Field(default=None, alias="node-labels")

    @model_validator(mode="before")
    @classmethod
    def _bare_key_enables(cls, data: object) -> object:
        if not isinstance(data, dict):
            return data
        return {kind: {} if options is None else options for kind, options in data.items()}

    def enabled(self) -> dict[str, OutputOptions]:
        fields = type(self).model_fields
        return {str(fields[name].alias): options for name, options in self if options is not None}
