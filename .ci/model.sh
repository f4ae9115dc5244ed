#!/usr/bin/env bash
# Runs the examples of the pages on matches and on the small model. The argument is the folder of the manual.
set -euo pipefail

docs=$1
blocks() { awk -v fence='```'"$1" '$0 == "```" { on = 0 } on; $0 == fence { on = 1 }' "${@:2}"; }
cd "$(mktemp -d -p .)"
export OPENBLAS_NUM_THREADS=1

# A block that starts with a file's name in a comment is that file.
awk '$0 == "```" { file = "" } /^# [a-z]+\.py$/ { file = $2 } file { print > file }' "$docs"/{datasets,matches,models}.md

blocks sh "$docs"/{matches,boards,models}.md | bash -euo pipefail | tee said.txt
grep -q 'mine < OK' talk.log
[ "$(grep -c 'forfeited: 0' said.txt)" = 5 ]
awk '/^blocks/ { share = $2 + 0 } END { exit share < 90 }' said.txt
jq -se 'map(select(.players[.result.winner // ""] == "model")) | length >= 8' model.jsonl
