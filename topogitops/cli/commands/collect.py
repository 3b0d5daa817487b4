"""The collect command."""
