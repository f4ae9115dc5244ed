# Part of page.sh: trees, namely a proof and a game with a hostile comment in a variation.

gomoku new | gomoku move f8 a1 g8 a3 h6 o1 h7 o3 h8 | gomoku solve --last-move -o proof.html >/dev/null
try proof.html <<'JS'
  findings.heading = all("h1")[0].textContent === "Black wins against every defence";
  press("ArrowRight");
  findings.defences = all("#branches button").length > 2 && all("#branches button").at(-1).textContent.startsWith("any other");
  click("m13");
  findings.whatIf = text("#note").startsWith("m13 does not disturb") && stones() === 10;
  press("ArrowRight");
  click("b13");
  findings.fiveAtOnce = text("#note").startsWith("b13 loses at once");
  press("End");
  findings.playedOut = text("#note").includes("Black wins by five");
  press("Escape");
  findings.mainLine = stones() === 9 && button("Main line").disabled;
  press("ArrowRight");
  click("m13");
  press("ArrowRight");
JS

printf '(;GM[4]SZ[15]PB[%s];B[hh](;W[ig];B[ii])(;W[hg]C[%s];B[ig];W[gi]))' "$name" "$name" | gomoku replay -q -o branches.html
try branches.html <<'JS'
  press("ArrowRight");
  findings.letters = all("#board .label").length === 2;
  press("ArrowRight");
  press("ArrowDown");
  findings.textStaysText = ["h1", "#note"].every((part) => all(part)[0].textContent.includes("</scr" + "ipt><!"));
  press("End");
  findings.otherBranch = stones() === 4;
JS
