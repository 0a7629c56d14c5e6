"""The four architectures, and the arithmetic that runs them."""
