"""A lasting memory for coding agents. The public interface is the command line; these modules are internal."""

__version__ = "1.1.0"
