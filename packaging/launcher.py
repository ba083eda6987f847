"""ForwardFit, as the wheel installs it: this file is `forwardfit/__init__.py`, with the source beside it."""

import sys
from pathlib import Path


def main() -> int:
    # Only this process sees the general names `analysis`, `gui` and `main`, and it finds its own first.
    sys.path.insert(0, str(Path(__file__).parent))
    import main

    return main.main()
