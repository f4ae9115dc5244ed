// The viewer steps along one `line` of its `subject`, which is a Tree, a Report or a Puzzle. A line has `steps`, the
// first being the starting position, and is shown `from` one of them. A step has a `move`, a `color` and the `Facts` of
// data.rs. Where a function takes `steps`, they end at the one meant.
let subject, line, at, board, saving;
// A page holds games or puzzles.
const KIND = document.querySelector("script.game") ? "game" : "puzzle";
const entries = dataOf(KIND).map((entry, index) => ({ ...entry, number: index + 1 }));

const counted = (count, one, many) => `${count} ${count === 1 ? one : many}`;
const nameOf = ({ players, title }) => (COLORS.some((color) => players?.[color]) ? COLORS.map((color) => players[color] ?? NAMES[color]).join(" – ") : title);
const settingOf = ({ rule, size }) => `${rule} ${size}x${size}`;
const wordsOf = (step) => step.move ?? step.deed ?? "a note";
const stepsOf = (moves, color) => moves.map((move, index) => ({ move, color: index % 2 ? other(color) : color }));
const movesIn = (steps) => steps.slice(line.from + 1).filter((step) => step.move);
const stepsShown = () => line.steps.slice(0, at + 1);
// A stone that the tree does not know can change what is forbidden.
const forbiddenAfter = (steps) => (steps.some((step) => step.isStandIn) ? [] : ((steps.at(-1).question ?? steps.at(-1)).forbidden ?? []));
const say = (text, style = "") => text && add(byId("note"), "p", { class: style }, text);
const sayFacts = ({ texts = [], outcome }) => [...texts, outcome && `${outcome}.`].forEach((text) => say(text));

function isFree(steps, point) {
  const isOnBoard = /^[a-z][1-9][0-9]?$/.test(point) && point.charCodeAt(0) - 96 <= subject.size && point.slice(1) <= subject.size;
  return isOnBoard && !steps.some((step) => step.move === point) && !COLORS.some((color) => subject.setup?.[color].includes(point));
}

function entitle(heading, facts) {
  document.title = byId("title").textContent = heading;
  byId("subtitle").textContent = facts.filter(Boolean).join(" · ");
}

// A button beside the comment, which `key` also presses. With nothing to `act`, it is disabled.
function offer(words, key, act, attributes = {}) {
  const button = add(byId("actions"), "button", { "aria-keyshortcuts": key, title: `Key: ${key.replace("Arrow", "")}`, ...attributes }, words);
  Object.assign(button, { onclick: act || null, disabled: !act });
}

// Answers a click that leads nowhere, until the next step.
function remark(text) {
  go(at);
  add(emptied("note"), "p", {}, text);
}

function drawPosition(svg, { size, setup, last_move }, steps, numbered = []) {
  const [drawn, { labels, winning_line = [] }] = [new Board(svg, size), steps.at(-1)];
  const [unused, played] = [new Map(labels), steps.filter((step) => step.move)];
  const stone = (point, color, number, isAside) => {
    const ring = winning_line.includes(point) ? INKS.win : point === (played.at(-1)?.move ?? last_move) ? INKS.last : isAside ? INKS.advice : null;
    drawn.stone(point, color, { label: unused.get(point)?.slice(0, 2) ?? (number || ""), ring });
    unused.delete(point);
  };
  for (const color of COLORS) setup?.[color].forEach((point) => stone(point, color));
  played.forEach((step) => stone(step.move, step.color, numbered.indexOf(step) + 1, step.isAside));
  forbiddenAfter(steps).forEach((point) => drawn.cross(point));
  unused.forEach((text, point) => drawn.label(point, text));
  return drawn;
}

function take(name) {
  line = { from: 0, name, ...subject.lineOf(name) };
  const list = emptied("moves");
  for (let index = line.from + 1; index < line.steps.length; index++) {
    const [steps, step] = [line.steps.slice(0, index + 1), line.steps[index]];
    const button = add(list, "button", step.move ? {} : { class: "deed" }, (step.move ? `${movesIn(steps).length}. ` : "") + wordsOf(step));
    button.onclick = () => go(index);
    subject.fill?.(button, steps);
  }
}

// Shows step `wanted` of the line of that name.
function go(wanted, name = line.name) {
  if (name !== line.name) take(name);
  at = Math.max(line.from, Math.min(line.steps.length - 1, wanted));
  const [steps, list] = [stepsShown(), byId("moves")];
  const focused = [...byId("actions").children].indexOf(document.activeElement);
  byId("counter").textContent = `${movesIn(steps).length} / ${movesIn(line.steps).length}`;
  board = drawPosition(byId("board"), subject, steps, byId("numbers").checked ? movesIn(steps) : []);
  ["note", "actions", "extras"].forEach(emptied);
  subject.tell(steps);
  if (!byId("note").firstChild) say("Step with the arrow keys, or click a move or the board.");
  byId("actions").children[focused]?.focus();
  entitle(...subject.heading());
  const current = list.children[at - line.from - 1];
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  current?.setAttribute("aria-current", "step");
  list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2;
  savePlace();
}

// Browsers ration changes of address, so a held key must not make one for each step.
function savePlace() {
  const [before, place] = [location.hash, new URLSearchParams({ [KIND]: subject.number, ...(line.name && { line: line.name }), move: at })];
  clearTimeout(saving);
  saving = setTimeout(() => location.hash === before && history.replaceState(subject.marks, "", `#${place}`), 100);
}

byId("first").onclick = () => go(0);
byId("back").onclick = () => go(at - 1);
byId("forward").onclick = () => go(at + 1);
byId("last").onclick = () => go(Infinity);
byId("numbers").onchange = () => go(at);
byId("board").onclick = (event) => subject.click(stepsShown(), board.pointAt(event));
document.onkeydown = (event) => {
  const isTyping = event.target === byId("entries") || (event.target === byId("typed") && (event.target.value || event.key.length === 1));
  if (byId("viewer").hidden || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
  const button = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}" i]:enabled`);
  if (button) event.preventDefault();
  button?.click();
};
