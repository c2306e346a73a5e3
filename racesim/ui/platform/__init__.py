"""The window, the keyboard and gamepads."""
