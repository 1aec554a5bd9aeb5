"""Where the time goes in a TPU, GPU, NPU or CPU profile. Start with `ridgeline.open(path)`."""

from ._core import CaptureError, UsageError
from ._core import version as __version__
from ._result import DataLossWarning, Note, Result
from ._run import Run, compare, open, runs

__all__ = [
    "CaptureError",
    "DataLossWarning",
    "Note",
    "Result",
    "Run",
    "UsageError",
    "__version__",
    "compare",
    "open",
    "runs",
]
