"""`python -m racesim`."""

import sys

from racesim.cli import main

if __name__ == "__main__":
    sys.exit(main())
