// "solved" or "shown" by position, whichever came first. The browser's history keeps them over a reload.
const marks = history.state ?? {};
const keyOf = (puzzle) => JSON.stringify(puzzle.setup);
const isSolved = (puzzle) => marks[keyOf(puzzle)] === "solved";
const difficultyOf = (puzzle) => `Difficulty ${puzzle.difficulty} of 5`;
const rightOf = (question, point) => question.right.find(({ line }) => line[0] === point);
const wrongOf = (question, point) => question.wrong.find(({ moves }) => moves.includes(point));
// The first right move at each question, with the replies.
const answerTo = ({ right: [{ line, next }] }) => (next ? [...line.slice(0, 2), ...answerTo(next)] : line);

function alsoRight(question, point) {
  const others = question.right.map(({ line }) => line[0]).filter((move) => move !== point);
  return others.length ? ` Also right: ${others.join(", ")}.` : "";
}

// A line is named by the moves tried, of which the last may be "answer", or is "threat". A step at which the solver is
// to move has its `question`, and the moves `tried` so far. A step's `verdict` and `comment` say how the last try went.
class Puzzle {
  constructor(puzzle) {
    Object.assign(this, puzzle, { marks });
  }

  heading() {
    const score = `${entries.filter(isSolved).length} of ${entries.length} solved`;
    return [`Puzzle ${this.number}`, [this.name, settingOf(this), score, "Print the page for a worksheet"]];
  }

  lineOf(name) {
    const [steps, solver] = [[{ question: this.question, tried: [] }], this.setup.to_move];
    const play = (moves, color, verdict, comment) => steps.push(...stepsOf(moves, color).map((step) => ({ ...step, verdict, comment })));
    if (name === "threat") play(this.threat, other(solver), [`What ${NAMES[other(solver)]} threatens: ${this.threat.join(" ")}.`]);
    for (const point of name.split(".")) {
      const { question, tried } = steps.at(-1);
      if (!question) break;
      const [right, wrong] = [rightOf(question, point), wrongOf(question, point)];
      const asInGame = !tried.length && point === this.played ? " It was played in the game." : "";
      if (point === "answer") {
        const moves = answerTo(question);
        play(moves, solver, [`The answer is ${moves[0]}.${alsoRight(question, moves[0])}`, "heading"], question.right[0].comment);
      } else if (right) {
        const verdict = `${right.next ? "" : "Solved: "}${point} is right.${asInGame}${alsoRight(question, point)}`;
        play(right.next ? right.line.slice(0, 2) : right.line, solver, [verdict, "right"], right.comment);
        Object.assign(steps.at(-1), { question: right.next, tried: [...tried, point] });
      } else if (wrong) {
        play([point, ...wrong.line], solver, [`${point} is wrong.${asInGame}`, "wrong"], wrong.comment);
      }
    }
    return { steps };
  }

  tell(steps) {
    const askedAt = steps.findLastIndex((step) => step.question);
    const [step, asked] = [steps.at(-1), steps[askedAt]];
    if (step.verdict) say(...step.verdict);
    else say(this.prompt, "heading");
    say(step.comment);
    if (at === 0) say(`${difficultyOf(this)}, ${this.rule} rule. Click a point, or type it.`);
    else if (step.question) say(`${NAMES[step.color]} replies ${step.move}. Your move.`, "heading");
    else if (at < line.steps.length - 1) say("Step forward to see the line.");
    if (at === 0 && this.threat.length) offer("The threat", "ArrowUp", () => go(1, "threat"));
    else if (step.verdict?.[1] === "right") offer("Start again", "Escape", () => go(0, ""));
    else offer("Try again", "Escape", at > 0 && (() => go(askedAt, asked.tried.join("."))));
    offer("Show the answer", "A", () => {
      marks[keyOf(this)] ??= "shown";
      go(askedAt + 1, [...asked.tried, "answer"].join("."));
    });
    offer("Next puzzle", "N", this.number < entries.length && (() => (location.hash = `puzzle=${this.number + 1}`)));
  }

  click(steps, point) {
    steps.at(-1).question ? point && this.attempt(steps, point) : go(at + 1);
  }

  // Tries a point at the last question among the steps.
  attempt(steps, point) {
    const askedAt = steps.findLastIndex((step) => step.question);
    const { question, tried } = steps[askedAt];
    const right = rightOf(question, point);
    if (right && !right.next) marks[keyOf(this)] ??= "solved";
    byId("entries").selectedOptions[0].textContent = captionOf(this);
    if (right || wrongOf(question, point)) return go(askedAt + (right ? 2 : 1), [...tried, point].join("."));
    go(askedAt, tried.join("."));
    if (!isFree(line.steps, point)) return remark("Choose an empty point of the board.");
    if (question.forbidden.includes(point)) return remark(`${point} is forbidden to Black. Try another point.`);
    remark(`This page does not know whether ${point} works, so it is not counted as wrong. Try another point.`);
    board.stone(point, this.setup.to_move, { label: "?", opacity: 0.6 });
  }
}

// What is printed: the positions, and the answers on a page of their own.
function drawWorksheet(puzzles) {
  const sheet = byId("worksheet");
  add(sheet, "h1", {}, "Puzzles");
  for (const puzzle of puzzles) {
    const card = add(sheet, "article");
    add(card, "h2", {}, `${puzzle.number}. ${puzzle.prompt}`);
    drawPosition(add(card, "svg", { class: "board" }), puzzle, [puzzle]);
    add(card, "p", {}, "Your move: ________");
    add(card, "small", {}, `${difficultyOf(puzzle)} · ${puzzle.rule} · ${puzzle.name}`);
  }
  add(sheet, "h2", { id: "key" }, "Answers");
  const answers = add(sheet, "ol", { id: "answers" });
  for (const { task, question, threat } of puzzles) {
    const moves = answerTo(question);
    const answer = task === "win" ? `${moves.join(" ")} wins.` : `${moves[0]} stops the threat${threat.length ? ` of ${threat.join(" ")}` : ""}.`;
    add(answers, "li", {}, answer + alsoRight(question, moves[0]));
  }
}

byId("typing").onsubmit = (event) => {
  event.preventDefault();
  subject.attempt(stepsShown(), byId("typed").value.normalize("NFKC").trim().toLowerCase());
  byId("typed").value = "";
};
