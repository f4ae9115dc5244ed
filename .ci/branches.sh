# Part of page.sh: the page that steps through a tree, as a proof and as a game with a hostile comment in a variation.

gomoku new | gomoku move f8 a1 g8 a3 h6 o1 h7 o3 h8 | gomoku solve --last-move -o proof.html >/dev/null
try proof.html <<'JS'
  const note = () => all("#note")[0].textContent;
  const click = (column, row) => {
    const { x, y } = new DOMPoint(column, 16 - row).matrixTransform(all("#board")[0].getScreenCTM());
    all("#board")[0].dispatchEvent(new MouseEvent("click", { clientX: x, clientY: y }));
  };
  findings.heading = all("h1")[0].textContent === "Black wins against every defence";
  press("ArrowRight");
  findings.defences = all("#branches button").length > 2 && all("#branches button").at(-1).textContent.startsWith("any other");
  click(13, 13);
  findings.whatIf = note().startsWith("m13 does not disturb") && stones() === 10;
  press("ArrowRight");
  click(2, 13);
  findings.fiveAtOnce = note().startsWith("b13 loses at once");
  press("End");
  findings.playedOut = note().includes("Black wins by five");
  press("Escape");
  findings.mainLine = stones() === 9 && all("#main")[0].disabled;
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
