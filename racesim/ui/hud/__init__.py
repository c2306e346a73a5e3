"""What is laid over the world: panels, cards and charts."""
