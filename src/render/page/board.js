"use strict";
const COLORS = ["black", "white"];
const NAMES = { black: "Black", white: "White" };
const INKS = { last: "#e02424", win: "#1b9e4b", advice: "#1f74b8" };
const other = (color) => COLORS[1 - COLORS.indexOf(color)];
const byId = (id) => document.getElementById(id);
const dataOf = (name) => [...document.querySelectorAll(`script.${name}`)].map((script) => JSON.parse(script.textContent));

// Text only ever enters the page through textContent.
function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function emptied(id) {
  byId(id).replaceChildren();
  return byId(id);
}

// An empty board drawn in an <svg class="board">, one unit to a line. A pass draws nothing.
class Board {
  constructor(svg, size) {
    Object.assign(this, { svg, size });
    svg.replaceChildren();
    svg.setAttribute("viewBox", `-0.2 -0.2 ${size + 1.4} ${size + 1.4}`);
    for (let line = 1; line <= size; line++) {
      add(svg, "path", { d: `M1 ${line}H${size}M${line} 1V${size}`, stroke: "#5c431c", "stroke-width": 0.03 });
      add(svg, "text", { x: line, y: size + 0.8, fill: "#3d2c12", "font-size": 0.45 }, String.fromCharCode(96 + line));
      add(svg, "text", { x: 0.2, y: line, fill: "#3d2c12", "font-size": 0.45 }, size + 1 - line);
    }
  }

  spot(point) {
    return [point.charCodeAt(0) - 96, this.size + 1 - Number(point.slice(1))];
  }

  // The point nearest to a click, or null off the lines.
  pointAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    const [column, row] = [Math.round(x), this.size + 1 - Math.round(y)];
    return [column, row].every((line) => line >= 1 && line <= this.size) ? String.fromCharCode(96 + column) + row : null;
  }

  stone(point, color, { label = "", ring = null, opacity = 1 } = {}) {
    if (point === "pass") return;
    const [cx, cy] = this.spot(point);
    const [fill, ink] = color === "black" ? ["#151515", "#fff"] : ["#fafafa", "#111"];
    add(this.svg, "circle", { class: "stone", cx, cy, r: 0.45, fill, opacity, stroke: ring ?? "#333", "stroke-width": ring ? 0.1 : 0.03 });
    add(this.svg, "text", { x: cx, y: cy, fill: ink, "font-size": label > 99 ? 0.4 : 0.5 }, label);
  }

  // Text on an empty point.
  label(point, text, stroke = "none") {
    const [x, y] = this.spot(point);
    add(this.svg, "circle", { class: "label", cx: x, cy: y, r: 0.36, fill: "#f6e3b8", stroke, "stroke-width": 0.06 });
    add(this.svg, "text", { x, y, fill: "#111", "font-size": text.length > 2 ? 0.28 : 0.42 }, [...text].slice(0, 4).join(""));
  }

  // A forbidden point.
  cross(point) {
    const [x, y] = this.spot(point);
    add(this.svg, "path", { d: `M${x - 0.2} ${y - 0.2}l.4 .4m0 -.4l-.4 .4`, stroke: "#c01616", "stroke-width": 0.08 });
  }

  // An empty point worth a look.
  ring(point, stroke = INKS.advice) {
    if (point === "pass") return;
    const [cx, cy] = this.spot(point);
    add(this.svg, "circle", { class: "ring", cx, cy, r: 0.36, fill: "none", stroke, "stroke-width": 0.1, "stroke-dasharray": "0.19 0.09" });
  }
}
