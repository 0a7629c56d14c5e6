"""Settings, the learning rule, and runs on disk."""
