#!/usr/bin/env bash
# Uses the pages of `check` in headless Chromium: the game given, with a hostile player's name, then an overview and puzzles.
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
<iframe src="tried.html" width="360" height="700"></iframe>
<iframe src="tried.html" width="1200" height="800"></iframe>
HTML

# Runs the script on standard input in the page, at both widths. It fills `findings` with what must be true.
try() {
    {
        cat "$1"
        cat <<'HTML'
<script>
addEventListener("load", async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
  const stones = () => all("#board .stone").length;
  const follow = (link) => new Promise((done) => (addEventListener("hashchange", done, { once: true }), link.click()));
  const fits = () => [document.documentElement, ...all(".scrolls")].every((box) => box.scrollWidth <= box.clientWidth);
  const findings = { opensWithinWindow: fits() };
HTML
        cat
        cat <<'HTML'
  findings.safe = !window.isAttacked && !all("img").length;
  findings.fitsWindow = fits();
  const failed = Object.keys(findings).filter((key) => !findings[key]).join(" ") || "nothing";
  parent.postMessage({ width: innerWidth < 500 ? "phone" : "desktop", failed }, "*");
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
  findings.story = all("#story")[0].textContent.includes("The game");
JS

# In both games White answers an open three at move 6 where it does not help, and Black then misses the win.
for moves in "h8 h9 i8 i9 j8 g9 a15" "h8 h7 i8 i7 j8 g7 a1"; do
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
  findings.repeatLeadsToMove = all("#overview")[0].hidden && stones() === 6;
  await follow(all("#home")[0]);
  findings.back = all("h1")[0].textContent === "Overview";
JS
try puzzles.html <<'JS'
  const card = all("article").find((one) => one.textContent.includes("game 1, move 6"));
  const [svg, reply] = [card.querySelector("svg"), card.querySelector("p")];
  const click = (column, row) => {
    const { x, y } = new DOMPoint(column, 16 - row).matrixTransform(svg.getScreenCTM());
    svg.dispatchEvent(new MouseEvent("click", { clientX: x, clientY: y }));
    return reply.textContent;
  };
  findings.wrong = click(1, 1).startsWith("No: after a1, Black wins by ");
  findings.taken = click(8, 8).includes("taken");
  findings.right = /^Right: g8 .* Also right: k8\.$/.test(click(7, 8)) && all("#score")[0].textContent.startsWith("1 of");
  card.querySelector("input").value = " K8";
  card.querySelector("form").requestSubmit();
  findings.typed = reply.textContent.startsWith("Right: k8");
  dispatchEvent(new Event("beforeprint"));
  findings.worksheet = svg.querySelectorAll(".stone").length === 5 && all("#answers li").length === all("article").length;
  const isShown = (selector) => all(selector).some((element) => element.checkVisibility());
  findings.keyIsHidden = !isShown("#answers");
  [...document.styleSheets[0].cssRules].find((rule) => rule.media?.mediaText === "print").media.mediaText = "all";
  findings.printsKeyAndNoButtons = isShown("#answers") && isShown(".blank") && !isShown("button");
JS

# The answers are on a page of their own.
browse --print-to-pdf=worksheet.pdf "file://$PWD/puzzles.html" >/dev/null
pages=$(grep -ac '/Type /Page$' worksheet.pdf)
echo "worksheet.pdf has $pages pages"
[ "$pages" = 2 ]

source "$(dirname "$0")/branches.sh"
