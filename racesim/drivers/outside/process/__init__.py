"""Bots that run in a process of their own: in any language, and confined where that works."""
