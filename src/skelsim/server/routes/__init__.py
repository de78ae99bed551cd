"""The routes, by the protocol that they speak."""
