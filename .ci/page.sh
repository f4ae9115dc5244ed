#!/usr/bin/env bash
# Uses the page in headless Chromium: a report of the game given, with a hostile player's name, an overview, puzzles and trees.
set -euo pipefail

browse() {
    local as_root=()
    [ "$(id -u)" != 0 ] || as_root=(--no-sandbox)
    chromium --headless "${as_root[@]}" --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --user-data-dir="$PWD/profile" --virtual-time-budget=5000 "$@" 2>chromium.log
}

# Chromium's window cannot be as narrow as a phone, but a frame can.
cat >frames.html <<'HTML'
<body>
<script>
addEventListener("message", ({ data }) => (document.body.dataset[data.width] = data.failed));
</script>
<iframe src="tried.html" width="360" height="640"></iframe>
<iframe src="tried.html" width="1200" height="800"></iframe>
HTML

# Runs the script on standard input in the page, at both widths. It fills `findings` with what must be true.
# The page is then reloaded, and must show what the script left.
try() {
    {
        cat "$1"
        cat <<'HTML'
<script>
addEventListener("load", async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const text = (selector) => all(selector)[0].textContent;
  const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
  const button = (words) => all("#actions button").find((one) => one.textContent.includes(words));
  const stones = () => all("#board .stone").length;
  const click = (point) => {
    const { x, y } = new DOMPoint(point.charCodeAt(0) - 96, 16 - point.slice(1)).matrixTransform(all("#board")[0].getScreenCTM());
    all("#board")[0].dispatchEvent(new MouseEvent("click", { clientX: x, clientY: y }));
    return text("#note");
  };
  const follow = (link) => new Promise((done) => (addEventListener("hashchange", done, { once: true }), link.click()));
  const fits = () => [document.documentElement, ...all(".scrolls")].every((box) => box.scrollWidth <= box.clientWidth);
  const inView = () => all("#board, nav, #actions, #note").every((part) => part.getBoundingClientRect().bottom <= innerHeight);
  const shown = () => ["h1", "#subtitle", "#board", "#counter", "#note"].map(text).join();
  if (window.name) {
    const { findings, left } = JSON.parse(window.name);
    findings.reloadKeepsPlace = shown() === left;
    const failed = Object.keys(findings).filter((key) => !findings[key]).join(" ") || "nothing";
    return parent.postMessage({ width: innerWidth < 500 ? "phone" : "desktop", failed }, "*");
  }
  const findings = { opensWithinWindow: fits() && inView() };
HTML
        cat
        cat <<'HTML'
  findings.safe = !window.isAttacked && !all("img").length;
  findings.fitsWindow = fits() && inView();
  window.name = JSON.stringify({ findings, left: shown() });
  setTimeout(() => location.reload(), 500);
});
</script>
HTML
    } >tried.html
    browse --dump-dom "file://$PWD/frames.html" >page.dom
    echo "$1 fails: $(grep -o ' data-[a-z]*="[^"]*"' page.dom | tr -d '\n')"
    grep -q 'data-phone="nothing"' page.dom && grep -q 'data-desktop="nothing"' page.dom
}

name='</script><!--<img src=x onerror="window.isAttacked=true">'
gomoku convert "$1" --format json | jq -c --arg name "$name" '.players.black = $name | .notes = {"1": {comment: $name}}' >hostile.json
gomoku check hostile.json --nodes 2000 -o report.html >/dev/null
try report.html <<'JS'
  press("End");
  findings.end = stones() === all("#moves button").length && stones() > 9;
  press("Home");
  press("ArrowRight");
  findings.keys = stones() === 1;
  findings.textStaysText = ["h1", "#note"].every((part) => all(part)[0].textContent.includes("</scr" + "ipt><!"));
  all("#moves button")[6].click();
  findings.click = stones() === 7;
  findings.chart = all("#chart circle").length > 0;
  findings.story = text("#story").includes("The game");
  findings.onlyProofIsCertain = [0, 0.0001, 0.9999, 1].map(percent).join() === "0%,1%,99%,100%";
  press("n");
  const [error, comment] = [stones(), text("#note")];
  findings.nextError = error > 7 && /inaccuracy|mistake|blunder/.test(comment);
  button("Better line").click();
  findings.betterLine = stones() === error && text("#note").startsWith(`Better line, instead of ${error}.`);
  press("Home");
  findings.lineStartsBeforeError = stones() === error - 1;
  press("End");
  findings.lineIsStepped = stones() === error - 1 + all("#moves button").length && stones() > error;
  press("Escape");
  findings.wayBack = stones() === error && text("#note") === comment;
  press("ArrowDown");
  press("ArrowRight");
JS

# In both games White answers an open three at move 6 where it does not help, and Black then misses the win.
for moves in "c15 h8 d15 h9 e15 g9 o1" "c1 h8 d1 h7 e1 g7 o15"; do
    gomoku new --black "$name" --white Bob | gomoku move "$moves"
done >club.jsonl
gomoku check -q club.jsonl --nodes 2000 -o club.html --puzzles puzzles.html >/dev/null
try club.html <<'JS'
  const link = (text) => all("#overview a").find((one) => one.textContent.includes(text));
  findings.opensOnOverview = all("main")[0].hidden && all("#overview table").length === 2;
  findings.gamesHaveNames = Boolean(link("> – Bob"));
  await follow(all("#overview a").find((one) => one.textContent === "Bob"));
  findings.profile = all("h1")[0].textContent === "Bob" && all("#overview")[0].textContent.includes("Allowed VCF2");
  findings.profileFits = fits();
  await follow(link("g7 in game 2"));
  findings.repeatLeadsToMove = !all("#overview table").length && stones() === 6;
  await follow(all("#home")[0]);
  findings.back = text("h1") === "Overview";
  await follow(link("2. "));
  all("#moves button")[5].click();
  button("Black's reply").click();
  findings.reply = stones() === 7 && text("#note").startsWith("Black's reply to 6. g7");
  press("End");
  findings.replyEndsInFive = stones() === 9 && text("#note").endsWith("Black wins by five in a row.");
JS

# Whichever puzzles are set, the first right move at each question solves them.
try puzzles.html <<'JS'
  for (const { number, question } of entries) {
    for (let asked = question; asked; asked = asked.right[0].next) click(asked.right[0].line[0]);
    if (number < entries.length) await follow(button("Next puzzle"));
  }
  findings.allSolved = text("#subtitle").includes(`${entries.length} of ${entries.length} solved`);
JS

# The same page around two puzzles that have every kind of answer.
jq -nc --arg name "$name" '
    def question(right; wrong): {forbidden: [], right: right, wrong: wrong};
    {size: 15, rule: "renju", name: $name, difficulty: 2, forbidden: [], threat: [], last_move: "g9"} as $usual
    | $usual + {task: "win", prompt: "Black to win.", played: "a15",
        setup: {black: ["h8", "i8", "j8"], white: ["g9", "h9", "i9"], to_move: "black"},
        question: question(
            [{line: ["g8", "f8", "k8"], comment: "An open four.", next: question([{line: ["k8"], comment: "Five.", next: null}]; [])},
             {line: ["k8", "l8", "g8"], comment: "An open four.", next: null}];
            [{moves: ["a1", "a15"], line: ["j9", "k9", "f9"], comment: "White wins."}])},
      $usual + {task: "defend", prompt: "Black to defend.", played: null, threat: ["j9", "k9", "f9"],
        setup: {black: ["c3", "d3", "e4", "e5"], white: ["g9", "h9", "i9", "a15"], to_move: "black"},
        question: (question([{line: ["j9"], comment: "It blocks.", next: null}]; []) + {forbidden: ["e3"]})}' |
    sed 's/</\\u003c/g; s|.*|<script type="application/json" class="puzzle">&</script>|' >blocks.html
sed -e '/class="puzzle"/d' -e '/id="worksheet"/r blocks.html' puzzles.html >made.html
try made.html <<'JS'
  findings.difficulty = text("#note").includes("Difficulty 2 of 5");
  findings.taken = click("h8").includes("empty point");
  findings.unknown = click("o1").includes("does not know whether o1 works") && !all(".wrong").length;
  findings.wrong = click("a15").startsWith("a15 is wrong. It was played in the game.White wins.") && stones() === 7;
  press("End");
  findings.refutation = stones() === 10;
  button("Try again").click();
  findings.asksAgain = /^g8 is right. Also right: k8.*White replies f8/.test(click("g8")) && text("#subtitle").includes("0 of 2");
  all("#typed")[0].value = " K8";
  all("#typing")[0].requestSubmit();
  findings.solved = text("#note").startsWith("Solved") && stones() === 9 && text("#subtitle").includes("1 of 2");
  await follow(button("Next puzzle"));
  findings.forbidden = click("e3").includes("forbidden");
  button("The threat").click();
  findings.threat = all("#board .stone")[8].getAttribute("fill") === "#fafafa";
  button("Show the answer").click();
  findings.answer = text("#note").startsWith("The answer is j9.");
  press("Escape");
  findings.shownIsNotSolved = click("j9").startsWith("Solved") && text("#subtitle").includes("1 of 2");
  findings.worksheet = all("article .stone").length === 14 && text("#answers") === "g8 f8 k8 wins. Also right: k8.j9 stops the threat of j9 k9 f9.";
  const isShown = (selector) => all(selector).some((element) => element.checkVisibility());
  findings.keyIsHidden = !isShown("#answers");
  const { media } = [...document.styleSheets[0].cssRules].find((rule) => rule.media?.mediaText === "print");
  media.mediaText = "all";
  findings.printsKeyAndNoButtons = isShown("#answers") && isShown("article") && !isShown("button");
  media.mediaText = "print";
JS

# The answers are on a page of their own.
browse --print-to-pdf=worksheet.pdf "file://$PWD/made.html" >/dev/null
pages=$(grep -ac '/Type /Page$' worksheet.pdf)
echo "worksheet.pdf has $pages pages"
[ "$pages" = 2 ]

source "$(dirname "$0")/branches.sh"
