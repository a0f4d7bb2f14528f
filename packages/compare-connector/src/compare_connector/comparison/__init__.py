"""One collector gathers and confirms offers, for the comparison, baskets and watches alike."""
