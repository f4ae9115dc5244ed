const entries = dataOf("game");
const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
const percent = (chance) => `${Math.round(100 * chance)}%`;
let game, review, grades, ply, sideLine;

const moverAfter = (moves) => (moves % 2 ? other(game.first) : game.first);

function drawBoard() {
  const board = new Board(byId("board"), game.size);
  const shown = sideLine?.from ?? ply;
  const winning = shown === game.moves.length ? game.winning_line : [];
  const ringOf = (point, isLast) => (winning.includes(point) ? INKS.win : isLast ? INKS.last : null);
  for (const color of COLORS) game.setup?.[color].forEach((point) => board.stone(point, color, { ring: ringOf(point) }));
  game.moves.slice(0, shown).forEach((point, index) => {
    const label = byId("numbers").checked && !sideLine ? index + 1 : "";
    board.stone(point, moverAfter(index), { label, ring: ringOf(point, index === shown - 1) });
  });
  if (sideLine) return board.line(sideLine.moves, moverAfter(shown));
  game.forbidden[shown]?.forEach((point) => board.cross(point));
  const grade = grades[ply - 1];
  if (SIGNS[grade?.label]) board.ring(grade.best);
}

function drawChart() {
  const chart = emptied("chart");
  chart.toggleAttribute("hidden", !grades.length);
  if (!grades.length) return;
  const x = (moves) => (600 * moves) / grades.length;
  const y = (grade, chance) => 125 - 120 * (grade.color === "black" ? chance : 1 - chance);
  const outline = grades.map((grade) => `L${x(grade.ply)} ${y(grade, grade.win_after)}`).join("");
  add(chart, "title", {}, "Black's winning chances after each move");
  add(chart, "path", { d: `M0 130V${y(grades[0], grades[0].win_before)}${outline}V130Z`, fill: "#3a3a3a" });
  add(chart, "path", { d: "M0 65H600", stroke: "#999", "stroke-dasharray": "4 4" });
  add(chart, "path", { d: `M${x(ply)} 0V130`, stroke: "#4a90d9", "stroke-width": 3 });
  for (const grade of grades.filter((grade) => SIGNS[grade.label])) {
    add(chart, "circle", { class: grade.label, cx: x(grade.ply), cy: y(grade, grade.win_after), r: 5, stroke: "#fff" });
  }
}

function drawNote() {
  const [note, grade] = [emptied("note"), grades[ply - 1]];
  if (grade) {
    const chances = `${NAMES[grade.color]}'s chances ${percent(grade.win_before)} → ${percent(grade.win_after)}`;
    add(note, "p", { class: grade.label }, `${ply}. ${grade.move}: ${grade.label}. ${chances}.`);
  }
  const texts = [review?.sentences[ply - 1], game.comments[ply], ply === game.moves.length && `${game.status}.`];
  texts.filter(Boolean).forEach((text) => add(note, "p", {}, text));
  if (!note.firstChild) add(note, "p", {}, "Step with the arrow keys, or click a move or the board.");
  const lines = grade && review.sentences[ply - 1] ? [["Better line", ply - 1, grade.best_line], ["What it allows", ply, grade.refutation]] : [];
  for (const [name, from, moves] of lines.filter((line) => line[2].length)) {
    const isShown = sideLine?.from === from;
    add(note, "button", { "aria-pressed": isShown }, name).onclick = () => go(ply, isShown ? null : { from, moves });
  }
}

function go(wanted, line = null) {
  [ply, sideLine] = [Math.max(0, Math.min(game.moves.length, wanted)), line];
  byId("counter").textContent = `${ply} / ${game.moves.length}`;
  const list = byId("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const button = list.children[ply - 1];
  button?.setAttribute("aria-current", "step");
  list.scrollTop = (button?.offsetTop ?? 0) - list.clientHeight / 2;
  drawBoard();
  drawChart();
  drawNote();
}

function drawPlayers() {
  const players = emptied("players");
  for (const color of COLORS) {
    const [card, found] = [add(players, "div", { class: "card" }), review?.players?.[color]];
    add(card, "strong", {}, game.players[color] ?? NAMES[color]);
    if (!found) continue;
    add(card, "div", {}, found.accuracy === null ? "No move to rate" : `Accuracy ${found.accuracy}%`);
    add(card, "small", {}, `Inaccuracies ${found.inaccuracies}, mistakes ${found.mistakes}, blunders ${found.blunders}`);
  }
}

function open(entry) {
  ({ game, review } = entry);
  grades = review?.grades ?? [];
  const isNamed = game?.players.black || game?.players.white;
  document.title = byId("title").textContent = isNamed ? COLORS.map((color) => game.players[color] ?? NAMES[color]).join(" – ") : entry.title;
  const facts = [isNamed && entry.title, game && `${game.rule} ${game.size}x${game.size}`, game?.status];
  byId("subtitle").textContent = [...facts, ...(review?.problems ?? []).map((problem) => problem.message)].filter(Boolean).join(" · ");
  document.querySelector("main").hidden = !game;
  if (!game) return;
  drawPlayers();
  const list = emptied("moves");
  game.moves.forEach((move, index) => {
    const label = grades[index]?.label ?? "";
    const text = `${index + 1}. ${move}${SIGNS[label] ?? ""}${review?.turning_point === index + 1 ? " (lost here)" : ""}`;
    add(list, "button", { class: label }, text).onclick = () => go(index + 1);
  });
  go(review?.turning_point ?? (review ? game.moves.length : 0));
}

const STEPS = { first: () => 0, back: () => ply - 1, forward: () => ply + 1, last: () => Infinity };
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last" };
for (const [id, target] of Object.entries(STEPS)) byId(id).onclick = () => go(target());
document.onkeydown = (event) => {
  if (!game || !KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  go(STEPS[KEYS[event.key]]());
};
byId("board").onclick = () => go(sideLine ? ply : ply + 1);
byId("numbers").onchange = drawBoard;
byId("chart").onclick = (event) => {
  const box = byId("chart").getBoundingClientRect();
  go(Math.round(((event.clientX - box.left) / box.width) * grades.length));
};
entries.forEach((entry) => add(byId("games"), "option", {}, entry.title));
byId("games").hidden = entries.length < 2;
byId("games").onchange = (event) => open(entries[event.target.selectedIndex]);
open(entries[0] ?? { title: "No game could be read" });
