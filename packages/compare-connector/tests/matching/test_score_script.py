import json
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[4] / "scripts" / "score_matching.py"


@pytest.mark.parametrize(("label", "exit_code", "score"), [("variant", 0, "1/1"), ("match", 1, "0/1")])
def test_check_fails_only_under_the_targets(tmp_path, label, exit_code, score):
    listings = [
        {"source": "wb", "title": "Рис 900 г", "price": 99, "label": "match", "quantity": {"amount": 900, "unit": "g"}},
        {"source": "wb", "title": "Рис 500 г", "price": 60, "label": label},
    ]
    (tmp_path / "cases.jsonl").write_text(json.dumps({"query": "рис 900 г", "listings": listings}))
    run = subprocess.run([sys.executable, SCRIPT, tmp_path, "--check"], capture_output=True, text=True, check=False)
    assert run.returncode == exit_code
    assert f"right cheapest {score}" in run.stdout.splitlines()[-1]
