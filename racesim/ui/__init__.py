"""Everything that needs pygame: the window, what is drawn in it, and the keyboard."""

import os

# Standard output belongs to results.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
