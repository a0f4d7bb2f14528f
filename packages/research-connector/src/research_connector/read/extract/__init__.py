"""From bytes to text. These functions run in the core's workers, and only there are their libraries loaded."""
