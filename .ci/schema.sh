#!/usr/bin/env bash
# Checks that the games we write fit the JSON Schema. The argument is the project's folder.
set -euo pipefail

project=$1
stored=$project/fixtures/gomoku-1.json
records=("$project"/fixtures/records/*)
{
    gomoku selfplay -q --games 3 --seed 1 --nodes 100 --size 22 --format json
    gomoku replay --from 6 --format json -o - <"$stored"
    gomoku check --nodes 500 --format json <"$stored"
    for record in "${records[@]}"; do gomoku convert --format json <"$record"; done
} >written.jsonl

python3 - "$project/docs/game.schema.json" $((5 + ${#records[@]})) <<'PYTHON'
import json
import sys
from pathlib import Path

from jsonschema import Draft202012Validator

validator = Draft202012Validator(json.loads(Path(sys.argv[1]).read_bytes()))
games: list[bytes] = Path("written.jsonl").read_bytes().splitlines()
assert len(games) == int(sys.argv[2])
for game in games:
    validator.validate(json.loads(game))
assert not validator.is_valid({"moves": ["h0"]})
PYTHON
