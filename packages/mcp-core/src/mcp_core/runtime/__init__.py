"""What runs an operation: the wrapper, calls, the cache, the registry of sources, self-checks and long jobs."""

from mcp_core.runtime.wrapper import Runtime

__all__ = ["Runtime"]
