"""Kubernetes objects, and the folders that hold them."""

from collections import defaultdict
from collections.abc import Iterable

from topogitops.model.inventory import Inventory
from topogitops.model.kubernetes_names import dns_label
from topogitops.render import quoted_yaml
from topogitops.render.quoted_yaml import Document
from topogitops.render.rendering import banner

KUSTOMIZATION = "kustomization.yaml"


def manifest(api_version: str, kind: str, name: str, metadata: Document | None = None, **body: object) -> Document:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, **(metadata or {})}, **body}


def cluster_label(inventory: Inventory) -> str:
    """The cluster's name as a part of object names."""
    return dns_label(inventory.name)


def folder(inventory: Inventory, path: str, file: str, objects: Iterable[Document]) -> dict[str, str]:
    head, prefix = banner(inventory.name), f"{path}/" if path else ""
    index = {"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization", "resources": [file]}
    return {
        prefix + file: head + "".join(f"---\n{quoted_yaml.dump(each)}" for each in objects),
        prefix + KUSTOMIZATION: head + quoted_yaml.dump(index),
    }


def folders(inventory: Inventory, file: str, objects: Iterable[tuple[str, Document]]) -> dict[str, str]:
    """Each object comes with its folder."""
    contents = defaultdict(list)
    for path, each in objects:
        contents[path].append(each)
    return {name: text for path, each in contents.items() for name, text in folder(inventory, path, file, each).items()}
