"""The options of the sources that are an API."""

from typing import Literal, TypeAlias

from topogitops.model.source_base import BaseSource


class AwsSource(BaseSource):
    kind: Literal["aws"]


CloudSource: TypeAlias = AwsSource
