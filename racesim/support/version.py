"""The version, which results and stored files record."""

__version__ = "0.3.0"
