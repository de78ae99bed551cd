// The two skeletons: in rows if they fit the width, else in columns, with lines between them.
import { byId, make } from "./dom.js";

const canvas = byId("canvas");
const lists = [byId("skeleton-a"), byId("skeleton-b")];
let links = [];

export function drawSkeletons({ skeletons, alignment, reasons }) {
  const marked = ["words_a", "words_b"].map((side) => new Set(reasons.flatMap((r) => r[side])));
  const [inA, inB] = skeletons.map((skeleton, side) => {
    const items = skeleton.words.map((word, i) => wordItem(word, marked[side].has(i)));
    lists[side].replaceChildren(...items);
    return items;
  });
  links = alignment.map(([i, j]) => ({
    ends: [inA[i], inB[j]],
    slot: skeletons[0].words[i].in_skeleton || skeletons[1].words[j].in_skeleton,
    differs: marked[0].has(i) || marked[1].has(j),
  }));
  layOut();
}

function wordItem({ text, role, in_skeleton }, differs) {
  const word = make(differs ? "mark" : "span", "text", text);
  const label = make("span", "role", in_skeleton ? role : "");
  return make("li", `word ${role}${in_skeleton ? " slot" : ""}`, word, label);
}

function layOut() {
  canvas.classList.remove("columns");
  const columns = lists.some((list) => list.offsetWidth > canvas.clientWidth);
  canvas.classList.toggle("columns", columns);
  const origin = canvas.getBoundingClientRect();
  const paths = links.map(({ ends, slot, differs }) => {
    const [from, to] = ends.map((item) => item.firstChild.getBoundingClientRect());
    const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
    path.setAttribute("d", columns ? across(from, to, origin) : down(from, to, origin));
    path.setAttribute("class", differs ? "differs" : slot ? "slot" : "");
    return path;
  });
  byId("links").replaceChildren(...paths);
}

function down(from, to, { x, y }) {
  const [x1, x2] = [from, to].map((box) => box.x + box.width / 2 - x);
  const [y1, y2] = [from.bottom - y, to.top - y];
  const middle = (y1 + y2) / 2;
  return `M${x1} ${y1}C${x1} ${middle} ${x2} ${middle} ${x2} ${y2}`;
}

function across(from, to, { x, y }) {
  const [y1, y2] = [from, to].map((box) => box.y + box.height / 2 - y);
  const [x1, x2] = [from.right - x, to.left - x];
  const middle = (x1 + x2) / 2;
  return `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}`;
}

addEventListener("resize", layOut);
