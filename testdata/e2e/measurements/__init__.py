"""The server under load and past its limits."""
