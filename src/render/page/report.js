const entries = dataOf("game").map((entry, index) => ({ ...entry, number: index + 1 }));
const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
// Only a forced result is 0% or 100%.
const percent = (chance) => `${chance > 0 && chance < 1 ? Math.min(99, Math.max(1, Math.round(100 * chance))) : 100 * chance}%`;
const isNamed = (entry) => COLORS.some((color) => entry.game?.players[color]);
const nameOf = (entry) => (isNamed(entry) ? COLORS.map((color) => entry.game.players[color] ?? NAMES[color]).join(" – ") : entry.title);
let game, review, grades, ply, sideLine;

const decisionsAt = (moves) => (review?.decisions ?? []).map((one, index) => ({ ...one, deed: review.deeds[index] })).filter((one) => one.ply === moves);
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
  if (grade && !(grade.label === "opening" && decisionsAt(ply).length)) {
    const chances = `${NAMES[grade.color]}'s chances ${percent(grade.win_before)} → ${percent(grade.win_after)}`;
    // Beside an ignored four, "good" would only puzzle.
    const label = grade.comment && !SIGNS[grade.label] ? "" : `: ${grade.label}`;
    add(note, "p", { class: grade.label }, `${ply}. ${grade.move}${label}. ${chances}.`);
  }
  for (const { deed, label, win_before, win_after, comment } of decisionsAt(ply)) {
    const verdict = win_before === null ? "" : `: ${label}, ${percent(win_before)} → ${percent(win_after)}`;
    add(note, "p", { class: label }, `${deed}${verdict}.`);
    if (comment) add(note, "p", {}, comment);
  }
  const texts = [grade?.comment, game.comments[ply], ply === game.moves.length && `${game.status}.`];
  texts.filter(Boolean).forEach((text) => add(note, "p", {}, text));
  if (!note.firstChild) add(note, "p", {}, "Step with the arrow keys, or click a move or the board.");
  const lines = grade?.comment && grade.best !== grade.move ? [["Better line", ply - 1, grade.best_line], ["What it allows", ply, grade.refutation]] : [];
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
    add(card, "div", {}, found.accuracy === null ? "No move to rate" : `Accuracy ${found.accuracy.toFixed(1)}%`);
    const opening = found.opening_errors ? `, opening errors ${found.opening_errors}` : "";
    add(card, "small", {}, `Inaccuracies ${found.inaccuracies}, mistakes ${found.mistakes}, blunders ${found.blunders}${opening}`);
  }
}

function open(entry, wanted) {
  ({ game, review } = entry);
  grades = review?.grades ?? [];
  byId("games").selectedIndex = entry.number - 1;
  document.title = byId("title").textContent = nameOf(entry);
  const facts = [isNamed(entry) && entry.title, game && `${game.rule} ${game.size}x${game.size}`, game?.status];
  byId("subtitle").textContent = [...facts, ...(review?.problems ?? []).map((problem) => problem.message)].filter(Boolean).join(" · ");
  if (!game) return;
  drawPlayers();
  Object.assign(byId("story"), { textContent: review?.story?.comment ?? "", hidden: !review?.story });
  const list = emptied("moves");
  game.moves.forEach((move, index) => {
    const labels = [grades[index], ...decisionsAt(index + 1)].map((one) => one?.label);
    const label = Object.keys(SIGNS).findLast((error) => labels.includes(error)) ?? "";
    const text = `${index + 1}. ${move}${SIGNS[grades[index]?.label] ?? (label && " (opening error)")}${review?.turning_point === index + 1 ? " (turning point)" : ""}`;
    add(list, "button", { class: label }, text).onclick = () => go(index + 1);
  });
  go(wanted ?? review?.turning_point ?? (review ? game.moves.length : 0));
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
