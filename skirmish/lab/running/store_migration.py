"""Format 1 of the store kept no scenarios, only the `edition` of the bundled ones. They are held here instead."""

import json
from pathlib import Path
from typing import Any


def scenarios_of(inputs: dict[str, Any]) -> dict[str, Any]:
    editions = json.loads(Path(__file__).with_name("store_1_scenarios.json").read_text(encoding="utf-8"))
    return dict(editions["2"] | (editions["1"] if inputs.get("edition", 1) == 1 else {}))
