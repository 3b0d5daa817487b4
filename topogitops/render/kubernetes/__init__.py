"""Manifests. Each folder that a controller applies holds manifests and their kustomization.yaml, and nothing else."""
