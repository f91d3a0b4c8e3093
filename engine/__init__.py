"""Everything Reducta computes, reads and writes. No Qt."""

__version__ = "0.1.0"
