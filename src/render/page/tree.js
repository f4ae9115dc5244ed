const BRANCH_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const isPlaced = (step) => Boolean(step.move) && step.move !== "pass";

// A game, a library or a proof. Its nodes go by their depth-first number, and the main line is nodes 0 to `end`.
// A line is named by each step's `choice`: the branch's index, or the point of a defence that a proof leaves out.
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

  hasChildren(node) {
    return this.depths[node + 1] > this.depths[node];
  }

  // The node that goes on from this position: itself, or for a leaf, one that another order of moves reaches.
  source(node) {
    const isOpenLeaf = !this.hasChildren(node) && !this.facts[node]?.outcome && node !== this.end;
    return (isOpenLeaf ? this.byPosition.get(this.position(node)) : undefined) ?? node;
  }

  stepTo(node, choice) {
    const outcome = node === this.end ? this.status : this.facts[node]?.outcome;
    return { ...this.facts[node], node, choice, outcome, move: this.moves[node], color: other(this.toMove(node)) };
  }

  isDefenders({ node, color }) {
    return this.attacker === color && !this.facts[node]?.outcome;
  }

  branchesAfter(steps) {
    const [source, found] = [this.source(steps.at(-1).node), []];
    for (let child = this.hasChildren(source) ? source + 1 : 0; child; child = this.nextSiblings[child]) {
      if (!steps.some((step) => step.isStandIn && step.move === this.moves[child])) found.push(this.stepTo(child, found.length));
    }
    return found;
  }

  // A defence that a proof leaves out, as a step on the node of the pass.
  standIn(steps, point) {
    const branches = this.branchesAfter(steps);
    const pass = this.isDefenders(steps.at(-1)) && branches.find((branch) => branch.move === "pass");
    const isLeftOut = isFree(steps, point) && !forbiddenAfter(steps).includes(point) && !branches.some(({ move }) => move === point);
    return pass && isLeftOut ? { ...pass, move: point, choice: point, isStandIn: true } : null;
  }

  // The steps, and then first branches to the end. Passes can lead back to a position, so no node is taken twice.
  playedOut(steps) {
    const whole = [...steps];
    while (whole.at(-1).node !== this.end) {
      const [next] = this.branchesAfter(whole);
      if (!next || whole.some((step) => step.node === next.node)) break;
      whole.push(next);
    }
    return whole;
  }

  lineOf(name) {
    const steps = [this.stepTo(0)];
    for (const choice of name.split(".")) {
      const next = /^\d+$/.test(choice) ? this.branchesAfter(steps)[choice] : this.standIn(steps, choice);
      if (!next) break;
      steps.push(next);
    }
    return { steps: this.playedOut(steps) };
  }

  follow(steps) {
    go(steps.length - 1, steps.slice(1).map((step) => step.choice).join("."));
  }

  heading() {
    const heading = this.attacker ? `${NAMES[this.attacker]} wins against every defence` : nameOf(this);
    const size = this.depths.length > this.end + 1 && `${this.moves.filter(Boolean).length.toLocaleString("en")} moves in all branches`;
    return [heading, [heading !== this.title && this.title, settingOf(this), !this.attacker && this.status, size]];
  }

  fill(button, steps) {
    const others = this.branchesAfter(steps.slice(0, -1)).length - (steps.at(-1).isStandIn ? 0 : 1);
    button.append(steps.at(-1).sign ?? "");
    if (others > 0) add(button, "small", { title: "Other branches here" }, `+${others}`);
  }

  tell(steps) {
    const [step, branches] = [steps.at(-1), this.branchesAfter(steps)];
    if (step.isStandIn) say(`${step.move} does not disturb the win that follows a pass, so the same moves beat it.`);
    else if (this.attacker && step.move === "pass") say("The pass stands for every defence that is not listed.");
    if (step.deed) say(`The player ${step.deed}.`);
    if (this.source(step.node) !== step.node) say("Another order of moves reaches this position, and the line goes on from there.");
    sayFacts(step);
    if (this.isDefenders(step)) say(`Click any point to try it as ${NAMES[other(step.color)]}'s defence.`);
    if (branches.length > 1 && !byId("note").firstChild) say("Click a letter to follow its branch. Up and Down change the last choice.");
    if (branches.length > 1 || (branches.length && step.node === this.end)) this.listBranches(steps, branches);
    if (this.depths.length === this.end + 1) return;
    const fork = steps.findLastIndex((_, index) => index && this.branchesAfter(steps.slice(0, index)).length > 1);
    const turn = (by) => fork > 0 && (() => {
      const siblings = this.branchesAfter(steps.slice(0, fork));
      this.follow([...steps.slice(0, fork), siblings.at((siblings.findIndex(({ node }) => node === steps[fork].node) + by) % siblings.length)]);
    });
    const left = line.steps.findIndex(({ node, isStandIn }, index) => node !== index || index > this.end || isStandIn);
    offer("Previous branch", "ArrowUp", turn(-1));
    offer("Next branch", "ArrowDown", turn(1));
    offer("Main line", "Escape", left > 0 && (() => go(Math.min(left - 1, at), "")));
  }

  listBranches(steps, branches) {
    const [card, step] = [add(byId("extras"), "div", { class: "card" }), steps.at(-1)];
    add(card, "h2", {}, this.isDefenders(step) ? `${NAMES[other(step.color)]}'s defences, the toughest first` : "Branches");
    const list = add(card, "div", { id: "branches" });
    branches.forEach((branch, index) => {
      const letter = isPlaced(branch) && BRANCH_LETTERS[index];
      if (isPlaced(branch)) board.label(branch.move, new Map(step.labels).get(branch.move) ?? letter ?? "·", INKS.advice);
      const words = this.attacker && branch.move === "pass" ? "any other" : wordsOf(branch) + (branch.sign ?? "");
      const button = add(list, "button", { "aria-pressed": line.steps[at + 1]?.node === branch.node }, letter ? `${letter}: ${words}` : words);
      const plies = this.isDefenders(step) && this.playedOut([...steps, branch]).length - steps.length;
      add(button, "small", {}, plies ? counted(plies, "ply", "plies") : (branch.texts?.[0] ?? ""));
      button.onclick = () => this.follow([...steps, branch]);
    });
  }

  click(steps, point) {
    const [step, branches] = [steps.at(-1), this.branchesAfter(steps)];
    const chosen = point && (branches.find((branch) => branch.move === point) ?? this.standIn(steps, point));
    if (chosen) return this.follow([...steps, chosen]);
    if (!this.isDefenders(step) || !isFree(steps, point)) return branches.length < 2 && go(at + 1);
    if (forbiddenAfter(steps).includes(point)) return remark(`${point} is forbidden to Black.`);
    remark(`${point} loses at once: ${NAMES[this.attacker]} makes five.`);
    board.stone(point, other(step.color), { opacity: 0.6 });
    this.facts[this.source(step.node)]?.fives?.filter((five) => five !== point).forEach((five) => board.ring(five, INKS.win));
  }
}
