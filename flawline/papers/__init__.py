"""Papers: does the model locate an error that was planted in a scientific paper?"""

from flawline.papers.matching import similarity

__all__ = ["similarity"]
