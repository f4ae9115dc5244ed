#!/usr/bin/env bash
# Runs the examples of the datasets page, which is the argument, and checks what they give.
set -euo pipefail

page=$1
blocks() { awk -v fence='```'"$1" '$0 == "```" { on = 0 } on; $0 == fence { on = 1 }' "$page"; }

blocks sh | bash -euo pipefail
gomoku selfplay -q --games 40 --seed 1 | cmp - <(gzip -dc joined.csv.gz)

{
    blocks python
    cat <<'PYTHON'
planes, policy, value = tensors(train)
assert len(train) > 1000 and planes.shape == (len(train), 2, 15, 15)
assert np.allclose(policy.sum(axis=1), 1) and not (policy * planes.sum(axis=1).reshape(policy.shape)).any()
assert (planes[:, 1].sum(axis=(1, 2)) - planes[:, 0].sum(axis=(1, 2)) == train["ply"] % 2).all()
assert by_split.df()["positions"].sum() == len(rows)
PYTHON
} | python3 -
