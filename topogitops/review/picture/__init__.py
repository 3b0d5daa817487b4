"""The topology as a picture: a web page, or a graph for Graphviz."""

from topogitops.review.picture.as_dot import dot
from topogitops.review.picture.as_page import page

__all__ = ["dot", "page"]
