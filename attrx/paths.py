"""Where attrx keeps things. ATTRX_HOME moves all of it into one folder."""

import os
from pathlib import Path

import platformdirs


def cache_dir() -> Path:
    home = os.environ.get("ATTRX_HOME")
    return Path(home, "cache") if home else platformdirs.user_cache_path("attrx")


def models_dir() -> Path:
    """Holds the user's default model of each attribute, under the attribute's name."""
    return Path(os.environ.get("ATTRX_HOME") or platformdirs.user_data_path("attrx"), "models")
