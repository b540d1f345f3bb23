"""What must hold against a real API server."""
