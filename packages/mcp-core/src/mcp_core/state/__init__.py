"""What lives outside one process: databases, the state that servers share, and worker processes."""
