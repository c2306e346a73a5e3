"""Menus: pages of rows, the screen that shows them, and what each page offers."""
