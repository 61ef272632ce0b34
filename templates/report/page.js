"use strict";
// Typesetting, filters, and moving between the plan and the paper. The page reads without it.

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const idsOf = (element) => element.dataset.ids.split(" ");
const filters = one("#filters");

// Common commands from packages that KaTeX does not have.
const MACROS = {
  "\\mathbbm": "\\mathbb",
  "\\mathds": "\\mathbb",
  "\\textsc": "\\text",
  "\\mbox": "\\text",
  "\\ensuremath": "#1",
  "\\nicefrac": "{}^{#1}\\!/_{#2}",
  "\\sfrac": "{}^{#1}\\!/_{#2}",
  "\\qedhere": "",
  "\\xspace": "",
};

// A line may otherwise break between a formula and the comma after it.
function keepPunctuationWith(formula) {
  const next = formula.nextSibling;
  if (!/^[,.;:)-]/.test(next?.nodeValue ?? "")) return;
  const pair = document.createElement("span");
  pair.className = "unbroken";
  next.splitText(1);
  formula.before(pair);
  pair.append(formula, next);
}

function typeset(container) {
  for (const formula of all(".math:not([data-source], [title])", container)) {
    const source = formula.textContent;
    const displayMode = source.startsWith("$$");
    let tex = source.replace(/^\$\$?|\$\$?$/g, "");
    // KaTeX takes no vertical alignment on an array or an alignment.
    tex = tex.replace(/(\\begin\{(?:array|aligned|gathered)\})\s*\[[tbc]\]/g, "$1");
    if (displayMode && /&|\\\\/.test(tex)) {
      const layout = tex.includes("&") ? "aligned" : "gathered";
      tex = `\\begin{${layout}}{}${tex}\\end{${layout}}`;
    }
    try {
      // A formula may define macros, so each gets its own copy.
      katex.render(tex, formula, { displayMode, macros: { ...MACROS }, strict: false, maxSize: 20 });
      formula.dataset.source = source;
      keepPunctuationWith(formula);
    } catch (error) {
      formula.textContent = source;
      formula.title = error.message;
    }
  }
}

const nearScreen = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      nearScreen.unobserve(target);
      typeset(target);
    }
  },
  { rootMargin: "100% 0px" },
);

// The words of each card as they were before typesetting, for the search.
const wordsOf = new WeakMap();

function prepare() {
  nearScreen.disconnect();
  for (const card of all(".card")) wordsOf.set(card, card.textContent.toLowerCase());
  for (const container of all(".typeset")) nearScreen.observe(container);
  applyFilters();
}

function applyFilters() {
  const chosen = new FormData(filters);
  const severities = chosen.getAll("severity");
  const kind = chosen.get("kind");
  const words = chosen.get("words").toLowerCase().split(/\s+/).filter(Boolean);
  for (const card of all(".card")) {
    card.hidden = !(
      severities.includes(card.dataset.severity) &&
      (!kind || kind === card.dataset.kind) &&
      words.every((word) => wordsOf.get(card).includes(word))
    );
  }
  for (const part of all(".group, .group > .fold")) part.hidden = !one(".card:not([hidden])", part);
  for (const fold of all(".group > .fold")) fold.open ||= Boolean(kind || words.length);

  const shown = new Map(all(".margin .card:not([hidden])").map((note) => [note.dataset.id, note]));
  for (const mark of all("mark")) {
    const worst = shown.get(idsOf(mark).find((id) => shown.has(id)));
    mark.classList.toggle("muted", !worst);
    mark.classList.toggle("fault", mark.dataset.faults.split(" ").some((id) => shown.has(id)));
    if (worst) mark.dataset.severity = worst.dataset.severity;
    mark.title = worst ? `${worst.dataset.id}: ${worst.dataset.headline}` : "";
  }
  const hidden = all("#plan .card[hidden]").length;
  const reset = one("#filtered");
  reset.hidden = !hidden;
  reset.textContent = reset.dataset.phrase.replace("#", hidden);
}

function highlight(id) {
  for (const element of all("#paper .current")) element.classList.remove("current");
  for (const element of all(`#paper [data-ids~="${CSS.escape(id)}"]`)) element.classList.add("current");
}

// Rows change height as they are typeset, so those around the target are typeset first.
function scrollToward(element, block) {
  const row = element.closest(".row");
  for (const near of row ? [row.previousElementSibling, row, row.nextElementSibling] : []) {
    if (near) typeset(near);
  }
  element.scrollIntoView({ block });
  requestAnimationFrame(() => element.scrollIntoView({ block }));
}

function openNote(id, target) {
  const note = document.getElementById(`note-${id}`);
  if (note?.parentElement.hidden) resetFilters();
  if (note) note.open = true;
  note?.firstElementChild.focus({ preventScroll: true });
  highlight(id);
  if (target) scrollToward(target, "center");
  else if (note) scrollToward(note, "nearest");
}

function resetFilters() {
  filters.reset();
  applyFilters();
}

function step(direction) {
  const headings = all(".card:not([hidden]) > details > summary").filter(
    (heading) => !heading.closest(".fold:not([open])"),
  );
  const current = document.activeElement.closest(".card")?.querySelector("summary");
  let index = headings.indexOf(current);
  if (index >= 0) {
    index += direction;
  } else {
    const below = (heading) => (heading.closest(".row") ?? heading).getBoundingClientRect().bottom > 0;
    index = headings.findIndex(below);
  }
  if (!headings[index]) return;
  headings[index].focus({ preventScroll: true });
  scrollToward(headings[index], "center");
}

filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-at]");
  const mark = event.target.closest("mark:not(.muted)");
  if (event.target.id === "filtered") {
    resetFilters();
  } else if (link) {
    event.preventDefault();
    // Back returns to the card.
    history.pushState(null, "", link.hash);
    const marks = all("mark").filter((other) => Number(other.dataset.at) >= Number(link.dataset.at));
    openNote(link.hash.replace("#note-", ""), marks[0]);
  } else if (mark && getSelection().isCollapsed) {
    const notes = idsOf(mark).map((id) => document.getElementById(`note-${id}`)?.parentElement);
    const note = notes.find((card) => card && !card.hidden);
    if (note) openNote(note.dataset.id);
  }
});

for (const type of ["focusin", "mouseover"]) {
  document.addEventListener(type, (event) => {
    const note = event.target.closest(".margin .card:not(.current)");
    if (note) highlight(note.dataset.id);
  });
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, [type=search]") || one("dialog[open]");
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const card = event.target.closest(".card");
  const control = card && one(`[data-key="${CSS.escape(event.key)}"]`, card);
  if (event.key === "j" || event.key === "k") step(event.key === "j" ? 1 : -1);
  else if (event.key === "/") filters.words.focus();
  else if (control && !event.repeat) control.click();
  else return;
  event.preventDefault();
});

let openedForPrint = [];

addEventListener("beforeprint", () => {
  openedForPrint = all(":is(.margin, #record) .card > details:not([open])");
  for (const details of openedForPrint) details.open = true;
  typeset(document);
});

addEventListener("afterprint", () => {
  for (const details of openedForPrint) details.open = false;
});

prepare();
