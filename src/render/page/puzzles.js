const puzzles = dataOf("puzzle");
const solved = new Set();
const clearers = [];
const firstMoves = (puzzle) => puzzle.answers.map((line) => line[0]);

function drawPosition(svg, puzzle) {
  const board = new Board(svg, puzzle.size);
  for (const color of COLORS) {
    puzzle.setup[color].forEach((point) => board.stone(point, color, { ring: point === puzzle.last_move ? INKS.last : null }));
  }
  puzzle.forbidden.forEach((point) => board.cross(point));
  return board;
}

function solution(puzzle) {
  const [first, ...others] = puzzle.answers;
  const also = others.length ? ` Also right: ${others.map((line) => line[0]).join(", ")}.` : "";
  return puzzle.goal === "win" ? `${first.join(" ")} wins.${also}` : `${first[0]} stops the threat of ${puzzle.threat.join(" ")}.${also}`;
}

// Whether a move is right, what is said to it, and the line that shows why.
function answerTo(puzzle, point) {
  const [mover, startsWith] = [puzzle.setup.to_move, (line) => line[0] === point];
  const right = puzzle.answers.find(startsWith);
  const asInGame = point === puzzle.played ? " It was played in the game." : "";
  if (right) {
    const others = firstMoves(puzzle).filter((move) => move !== point);
    const why = puzzle.goal === "win" ? `${right.join(" ")} wins.` : `${point} stops the threat of ${puzzle.threat.join(" ")}.`;
    return [true, `Right: ${why} ${others.length ? `Also right: ${others.join(", ")}.` : "It is the only move."}`, right];
  }
  if (puzzle.forbidden.includes(point)) return [false, `No: ${point} is forbidden to Black.`, []];
  if (puzzle.goal === "win") return [false, `No: no forced win was found after ${point}.${asInGame}`, [point]];
  const line = puzzle.refutations.find(startsWith) ?? [point, ...puzzle.threat];
  const how = line.length > 1 ? ` by ${line.slice(1).join(" ")}` : " by force";
  return [false, `No: after ${point}, ${NAMES[other(mover)]} wins${how}.${asInGame}`, line];
}

function drawScore() {
  byId("score").textContent = `${solved.size} of ${puzzles.length} solved. Click a point to try it, or print the page as a worksheet.`;
}

function addPuzzle(puzzle, index) {
  const card = add(byId("puzzles"), "article", { class: "card" });
  add(card, "h2", {}, `${index + 1}. ${puzzle.task}`);
  add(card, "small", {}, `${puzzle.name} (${puzzle.rule})`);
  const svg = add(card, "svg", { class: "board", role: "img", "aria-label": `Puzzle ${index + 1}` });
  const [reply, form] = [add(card, "p", { "aria-live": "polite" }), add(card, "form")];
  const typed = add(form, "input", { "aria-label": "Your move", placeholder: "h8", autocapitalize: "none" });
  add(card, "div", { class: "blank" }, "Your move: ________");
  add(byId("answers"), "li", {}, solution(puzzle));
  let [board, isGivenAway] = [drawPosition(svg, puzzle), false];
  const show = (text, style, line) => {
    board = drawPosition(svg, puzzle);
    board.line(line, puzzle.setup.to_move);
    Object.assign(reply, { textContent: text, className: style });
  };
  const attempt = (point) => {
    if (COLORS.some((color) => puzzle.setup[color].includes(point))) return show(`${point} is taken; try an empty point.`, "", []);
    const [isRight, text, line] = answerTo(puzzle, point);
    if (isRight && !isGivenAway) solved.add(index);
    show(text, isRight ? "right" : "wrong", line);
    drawScore();
  };
  svg.onclick = (event) => board.pointAt(event) && attempt(board.pointAt(event));
  form.onsubmit = (event) => {
    event.preventDefault();
    const point = typed.value.normalize("NFKC").trim().toLowerCase();
    const isOnBoard = /^[a-z][1-9][0-9]?$/.test(point) && board.spot(point).every((line) => line >= 1 && line <= puzzle.size);
    isOnBoard ? attempt(point) : show("Type a point of the board, such as h8.", "", []);
  };
  add(form, "button", {}, "Try");
  add(form, "button", { type: "button" }, "Clear").onclick = () => show("", "", []);
  add(form, "button", { type: "button" }, "Answer").onclick = () => {
    isGivenAway = true;
    show(solution(puzzle), "", puzzle.answers[0]);
    firstMoves(puzzle).slice(1).filter((point) => !puzzle.answers[0].includes(point)).forEach((point) => board.ring(point));
  };
  clearers.push(() => show("", "", []));
}

document.title = "Puzzles";
puzzles.forEach(addPuzzle);
drawScore();
// A worksheet shows none of what was tried.
addEventListener("beforeprint", () => clearers.forEach((clear) => clear()));
