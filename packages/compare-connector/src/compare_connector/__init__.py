"""Price comparison across marketplaces."""
