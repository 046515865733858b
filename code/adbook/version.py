"""The package's version, for setuptools: the edition's, then a digest.

The digest covers all that a wheel holds, so one version names one wheel.
"""

import hashlib
from pathlib import Path

EDITION = "0.3.0"
SHIPPED = "*.py", "*.csv", "*.txt", "*.cpp", "*.h"


def version(root: Path = Path(__file__).parents[2]) -> str:
    """Return the version of the sources under `root`."""
    files = [root / "pyproject.toml", root / "README.md"]
    files += root.glob("_freeze/timings/*.json")
    files += (
        f for kind in SHIPPED for f in root.glob(f"code/adbook/**/{kind}")
    )
    texts = sorted(
        (file.relative_to(root).as_posix(), file.read_text("utf-8"))
        for file in files
    )
    digest = hashlib.sha256(ascii(texts).encode()).hexdigest()
    return f"{EDITION}+h{digest[:8]}"
