// The four views. The address's fragment says which one shows, so Back and bookmarks work.
import "./shared/key.js";
import "./compare/view.js";
import "./documents/view.js";
import "./check/view.js";
import "./files/view.js";
import { byId } from "./shared/dom.js";

const links = [...document.querySelectorAll('nav a[href^="#"]')];

function showView() {
  const current = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    byId(`${link.hash.slice(1)}-view`).hidden = link !== current;
    if (link === current) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  document.title = `${current.textContent} · skelsim`;
}

addEventListener("hashchange", showView);
showView();
