"""Alerts to the addresses in RYNOK_NOTIFY. Needs the `alerts` extra."""

from mcp_core.alerts.address import Address, addresses

__all__ = ["Address", "addresses"]
