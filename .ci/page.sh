#!/usr/bin/env bash
# Steps through a report of the game given, with a hostile player's name, in headless Chromium.
set -euo pipefail

name='</script><!--<img src=x onerror="window.isAttacked=true">'
gomoku convert "$1" --format json | jq --arg name "$name" '.players.black = $name | .notes = {"1": {comment: $name}}' >hostile.json
gomoku check hostile.json --nodes 2000 -o report.html >/dev/null
cat >>report.html <<'HTML'
<script>
addEventListener("load", () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
  const stones = () => all("#board .stone").length;
  const findings = {};
  all("#note button")[0].click();
  findings.betterLine = all("#note [aria-pressed=true]").length === 1;
  press("End");
  findings.end = stones() === all("#moves button").length && stones() > 9;
  press("Home");
  press("ArrowRight");
  findings.keys = stones() === 1;
  findings.textStaysText = ["h1", "#note"].every((part) => all(part)[0].textContent.includes("</scr" + "ipt><!"));
  all("#moves button")[6].click();
  findings.click = stones() === 7;
  findings.chart = all("#chart circle").length > 0;
  findings.safe = !window.isAttacked && !all("img").length;
  document.body.dataset.failed = Object.keys(findings).filter((key) => !findings[key]).join(" ") || "nothing";
});
</script>
HTML
chromium --headless --no-sandbox --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --user-data-dir="$PWD/profile" --dump-dom "file://$PWD/report.html" \
    2>chromium.log >page.dom
grep -o 'data-failed="[^"]*"' page.dom
grep -q 'data-failed="nothing"' page.dom
