"""Everything that needs pygame: the window, what is drawn in it, and the keyboard."""

import os

# Standard output belongs to results.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
# Otherwise Windows stretches, and blurs, the window on a scaled display.
os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
# Otherwise SDL takes SIGTERM for itself, even where no window will ever ask it for events.
os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
