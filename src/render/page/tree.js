const games = dataOf("game");
const BRANCH_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

// A game's nodes by their depth-first number. The main line is nodes 0 to `end`.
class Tree {
  constructor(game) {
    Object.assign(this, game);
    this.nextSiblings = new Int32Array(this.depths.length);
    this.keys = new Float64Array(this.depths.length);
    this.byPosition = new Map();
    // Zobrist keys, added rather than xored, and small enough that a double holds their sum exactly.
    const stoneKeys = {};
    const keyOf = (name) => (stoneKeys[name] ??= Math.floor(Math.random() * 2 ** 43));
    const path = [];
    this.depths.forEach((depth, node) => {
      if (path.length > depth) this.nextSiblings[path[depth]] = node;
      path.length = depth;
      const [parent, move] = [path.at(-1), this.moves[node]];
      this.keys[node] = (this.keys[parent] ?? 0) + (move && move !== "pass" ? keyOf(move + this.turns[node]) : 0);
      if (move && !this.byPosition.has(this.position(parent))) this.byPosition.set(this.position(parent), parent);
      path.push(node);
    });
  }

  position(node) {
    return this.turns[node] === "b" ? this.keys[node] + 1 : -this.keys[node] - 1;
  }

  toMove(node) {
    return this.turns[node] === "b" ? "black" : "white";
  }

  factsOf(node) {
    return this.facts[node] ?? {};
  }

  hasChildren(node) {
    return this.depths[node + 1] > this.depths[node];
  }

  // The node that goes on from this position: itself, or for a leaf, one that another order of moves reaches.
  source(node) {
    const isOpenLeaf = !this.hasChildren(node) && !this.factsOf(node).outcome && node !== this.end;
    return (isOpenLeaf ? this.byPosition.get(this.position(node)) : undefined) ?? node;
  }

  children(node) {
    const [source, found] = [this.source(node), []];
    for (let child = this.hasChildren(source) ? source + 1 : 0; child; child = this.nextSiblings[child]) found.push(child);
    return found;
  }
}

// A step is a node and its move. In a proof, a defence that is left out is a step on the node of the pass.
let tree, board, line, at;
const stepTo = (node) => ({ node, move: tree.moves[node] });
const isStandIn = (step) => step.move !== tree.moves[step.node];
const isDefenders = (node) => tree.attacker === other(tree.toMove(node)) && !tree.factsOf(node).outcome;
const nameOf = (game) => (COLORS.some((color) => game.players[color]) ? COLORS.map((color) => game.players[color] ?? NAMES[color]).join(" – ") : game.title);
const wordsOf = ({ node, move }) => (move ?? tree.factsOf(node).deed ?? "a note") + (tree.factsOf(node).sign ?? "");

function branchesAfter(steps) {
  const standIns = steps.filter(isStandIn).map((step) => step.move);
  return tree.children(steps.at(-1).node).map(stepTo).filter((step) => !standIns.includes(step.move));
}

// The steps, and then first branches to the end. Passes can lead back to a position, so no node is taken twice.
function playedOut(steps) {
  const whole = [...steps];
  while (whole.at(-1).node !== tree.end) {
    const [next] = branchesAfter(whole);
    if (!next || whole.some((step) => step.node === next.node)) break;
    whole.push(next);
  }
  return whole;
}

function drawBoard(steps, branches) {
  board = new Board(byId("board"), tree.size);
  const facts = tree.factsOf(steps.at(-1).node);
  const ringOf = (point, isLast) => (facts.winning_line?.includes(point) ? INKS.win : isLast ? INKS.last : null);
  const labels = new Map(facts.labels ?? []);
  const stone = (point, color, number, isLast) => {
    board.stone(point, color, { label: labels.get(point)?.slice(0, 2) ?? number, ring: ringOf(point, isLast) });
    labels.delete(point);
  };
  for (const color of COLORS) tree.setup?.[color].forEach((point) => stone(point, color, ""));
  steps.filter((step) => step.move).forEach(({ node, move }, index, all) => {
    stone(move, other(tree.toMove(node)), byId("numbers").checked ? index + 1 : "", index === all.length - 1);
  });
  // A stone that the tree does not know can change what is forbidden.
  if (!steps.some(isStandIn)) facts.forbidden?.forEach((point) => board.cross(point));
  const label = (point, text, stroke) => {
    const [x, y] = board.spot(point);
    add(board.svg, "circle", { class: "label", cx: x, cy: y, r: 0.36, fill: "#f6e3b8", stroke, "stroke-width": 0.06 });
    add(board.svg, "text", { x, y, fill: "#111", "font-size": text.length > 2 ? 0.28 : 0.42 }, [...text].slice(0, 4).join(""));
  };
  branches.forEach(({ move }, index) => {
    if (!move || move === "pass" || branches.length < 2) return;
    label(move, labels.get(move) ?? BRANCH_LETTERS[index] ?? "·", INKS.advice);
    labels.delete(move);
  });
  labels.forEach((text, point) => label(point, text, "none"));
}

function drawNote(steps, branches) {
  const [note, step] = [emptied("note"), steps.at(-1)];
  const facts = tree.factsOf(step.node);
  const say = (text) => add(note, "p", {}, text);
  if (isStandIn(step)) say(`${step.move} does not disturb the win that follows a pass, so the same moves beat it.`);
  else if (tree.attacker && step.move === "pass") say("The pass stands for every defence that is not listed.");
  if (facts.deed) say(`The player ${facts.deed}.`);
  facts.texts?.forEach(say);
  if (tree.source(step.node) !== step.node) say("Another order of moves reaches this position, and the line goes on from there.");
  const ending = step.node === tree.end ? tree.status : facts.outcome;
  if (ending) say(`${ending}.`);
  if (isDefenders(step.node)) say(`Click any point to try it as ${NAMES[tree.toMove(step.node)]}'s defence.`);
  if (!note.firstChild) say(branches.length > 1 ? "Click a letter to follow its branch. Up and Down change the last choice." : "Step with the arrow keys, or click a move or the board.");
}

function drawBranches(steps, branches) {
  const [list, { node }] = [emptied("branches"), steps.at(-1)];
  byId("fork").hidden = branches.length < 2 && !(branches.length && node === tree.end);
  byId("question").textContent = isDefenders(node) ? `${NAMES[tree.toMove(node)]}'s defences, the toughest first` : "Branches";
  branches.forEach((branch, index) => {
    const letter = branch.move && branch.move !== "pass" && BRANCH_LETTERS[index];
    const words = tree.attacker && branch.move === "pass" ? "any other" : wordsOf(branch);
    const button = add(list, "button", { "aria-pressed": line[at + 1]?.node === branch.node }, letter ? `${letter}: ${words}` : words);
    const plies = isDefenders(node) && playedOut([...steps, branch]).length - steps.length;
    add(button, "small", {}, plies ? `${plies} ${plies === 1 ? "ply" : "plies"}` : (tree.factsOf(branch.node).texts?.[0] ?? ""));
    button.onclick = () => follow([...steps, branch]);
  });
}

function drawMoves() {
  const list = emptied("moves");
  let number = 0;
  line.slice(1).forEach((step, index) => {
    const button = add(list, "button", step.move ? {} : { class: "aside" }, step.move ? `${++number}. ${wordsOf(step)}` : wordsOf(step));
    const others = branchesAfter(line.slice(0, index + 1)).length - (isStandIn(step) ? 0 : 1);
    if (others > 0) add(button, "small", { title: "Other branches here" }, `+${others}`);
    button.onclick = () => go(index + 1);
  });
}

function go(wanted) {
  at = Math.max(0, Math.min(line.length - 1, wanted));
  const steps = line.slice(0, at + 1);
  const branches = branchesAfter(steps);
  const count = (some) => some.filter((step) => step.move).length;
  byId("counter").textContent = `${count(steps)} / ${count(line)}`;
  byId("main").disabled = line.every((step, index) => step.node === index && index <= tree.end);
  const list = byId("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  list.children[at - 1]?.setAttribute("aria-current", "step");
  list.scrollTop = (list.children[at - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
  drawBoard(steps, branches);
  drawNote(steps, branches);
  drawBranches(steps, branches);
}

function follow(steps) {
  line = playedOut(steps);
  drawMoves();
  go(steps.length - 1);
}

function forward() {
  const [next] = branchesAfter(line.slice(0, at + 1));
  at < line.length - 1 || !next ? go(at + 1) : follow([...line, next]);
}

// Takes the next or the previous branch at the last fork.
function switchBranch(by) {
  for (let index = at; index > 0; index--) {
    const branches = branchesAfter(line.slice(0, index));
    const chosen = branches.findIndex((branch) => branch.node === line[index].node);
    if (branches.length > 1) return follow([...line.slice(0, index), branches.at((chosen + by) % branches.length)]);
  }
}

function returnToMainLine() {
  const left = line.findIndex((step, index) => step.node !== index || index > tree.end);
  if (left > 0) follow(line.slice(0, Math.min(left, at + 1)));
}

// Answers "what if I block there instead?" for a point that the proof does not list.
function tryDefence(steps, branches, point) {
  const facts = tree.factsOf(tree.source(steps.at(-1).node));
  const pass = branches.find((branch) => branch.move === "pass");
  const isForbidden = facts.forbidden?.includes(point) && !steps.some(isStandIn);
  if (pass && !isForbidden) return follow([...steps, { node: pass.node, move: point }]);
  go(at);
  const fives = isForbidden ? [] : (facts.fives ?? []).filter((five) => five !== point);
  board.stone(point, tree.toMove(steps.at(-1).node), { opacity: 0.6 });
  fives.forEach((five) => board.ring(five, INKS.win));
  const verdict = isForbidden ? "is forbidden to Black" : `loses at once: ${NAMES[tree.attacker]} makes five`;
  add(emptied("note"), "p", {}, `${point} ${verdict}.`);
}

function clickPoint(point) {
  const steps = line.slice(0, at + 1);
  const branches = branchesAfter(steps);
  const chosen = point && branches.find((branch) => branch.move === point);
  const isTaken = steps.some((step) => step.move === point) || COLORS.some((color) => tree.setup?.[color].includes(point));
  if (chosen) follow([...steps, chosen]);
  else if (point && !isTaken && isDefenders(steps.at(-1).node)) tryDefence(steps, branches, point);
  else if (branches.length < 2) forward();
}

function open(game) {
  tree = new Tree(game);
  const heading = game.attacker ? `${NAMES[game.attacker]} wins against every defence` : nameOf(game);
  document.title = byId("title").textContent = heading;
  const hasBranches = game.depths.length > game.end + 1;
  const facts = [heading !== game.title && game.title, `${game.rule} ${game.size}x${game.size}`, !game.attacker && game.status];
  const size = hasBranches && `${game.moves.filter(Boolean).length.toLocaleString("en")} moves in all branches`;
  byId("subtitle").textContent = [...facts, size].filter(Boolean).join(" · ");
  byId("main").hidden = !hasBranches;
  follow([stepTo(0)]);
}

const BUTTONS = { first: () => go(0), back: () => go(at - 1), forward, last: () => go(Infinity), main: returnToMainLine };
const KEYS = {
  Home: BUTTONS.first, ArrowLeft: BUTTONS.back, ArrowRight: forward, End: BUTTONS.last, Escape: returnToMainLine,
  ArrowUp: () => switchBranch(-1), ArrowDown: () => switchBranch(1),
};
for (const [id, act] of Object.entries(BUTTONS)) byId(id).onclick = act;
document.onkeydown = (event) => {
  if (!KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey || event.target === byId("games")) return;
  event.preventDefault();
  KEYS[event.key]();
};
byId("board").onclick = (event) => clickPoint(board.pointAt(event));
byId("numbers").onchange = () => go(at);
games.forEach((game, index) => add(byId("games"), "option", {}, `${index + 1}. ${nameOf(game)}`));
byId("games").hidden = games.length < 2;
byId("games").onchange = ({ target }) => (open(games[target.selectedIndex]), target.blur());
open(games[0]);
