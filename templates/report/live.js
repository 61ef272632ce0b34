"use strict";
// The buttons of `referee serve`. Every address is relative, so it carries the page's token.

const POLL_INTERVAL = 2000;
const main = one("main");
const toast = one("#toast");
const skipped = new Set();
let lastPatches = [];
let troubled = false; // the last poll failed
let asked = null; // the element whose issue the open dialog is about

const holderOf = (button) => button.closest("[data-id]");
const fixOf = (holder) => ({ id: holder.dataset.id, edits: JSON.parse(holder.dataset.edits) });
// A linter's findings are renumbered as they are fixed, so a skip is known by its edits.
const isSkipped = (holder) => skipped.has(holder.dataset.edits);
const isBusy = () => main.ariaBusy === "true";

async function request(path, action) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  try {
    const response = await fetch(path, action && { ...post, body: JSON.stringify(action) });
    return await response.json();
  } catch {
    return { refusals: [toast.dataset.offline] };
  }
}

function tell(lines, patches = []) {
  lastPatches = patches;
  toast.hidden = !lines.length;
  one("p", toast).textContent = lines.join("\n");
  one("[data-do=undo-last]", toast).hidden = !patches.length;
}

function showSkips() {
  for (const holder of all("[data-edits]")) {
    holder.classList.toggle("skipped", isSkipped(holder));
    one("[data-do=skip]", holder)?.setAttribute("aria-pressed", isSkipped(holder));
  }
}

// Swaps in the new content, keeping what was open, the focus and the place on the page.
function show(content) {
  const states = all("details[id]", main).map((details) => [details.id, details.open]);
  const cards = all(".card:not([hidden]) > details");
  const focused = cards.indexOf(document.activeElement.closest(".card")?.firstElementChild);
  const heirs = focused < 0 ? [] : cards.slice(focused).map((card) => card.id);
  const parts = () => all("#top, #plan, .row, #record");
  const anchor = parts().findIndex((part) => part.getBoundingClientRect().bottom > 0);
  const offset = parts()[anchor]?.getBoundingClientRect().top;

  main.innerHTML = content;
  for (const [id, open] of states) document.getElementById(id)?.toggleAttribute("open", open);
  prepare();
  showSkips();
  const part = parts()[anchor];
  if (part) scrollBy(0, part.getBoundingClientRect().top - offset);
  const headings = heirs.map((id) => document.getElementById(id)?.firstElementChild);
  const heir = headings.find((heading) => heading && !heading.closest("[data-kind=edited]"));
  heir?.focus({ preventScroll: true });
}

async function act(action) {
  if (isBusy()) return;
  main.ariaBusy = "true";
  tell([toast.dataset.working]);
  const { content, done = [], refusals = [], patches } = await request("act", action);
  const dialog = one("dialog[open]");
  if (dialog && refusals.length) {
    one(".refusal", dialog).textContent = refusals.join(" ");
    tell([]);
  } else {
    dialog?.close();
    if (content) show(content);
    tell([...done, ...refusals], patches);
  }
  main.ariaBusy = "false";
}

// The selected passage as the reading text has it: formulas as source, cells joined by bars.
function selectedText() {
  const selection = getSelection();
  if (selection.isCollapsed || !one("#paper").contains(selection.anchorNode)) return "";
  const range = selection.getRangeAt(0).cloneRange();
  const formulaAt = (node) => (node.closest ? node : node.parentElement).closest(".math");
  if (formulaAt(range.startContainer)) range.setStartBefore(formulaAt(range.startContainer));
  if (formulaAt(range.endContainer)) range.setEndAfter(formulaAt(range.endContainer));
  const copy = range.cloneContents();
  for (const margin of all(".margin", copy)) margin.remove();
  for (const formula of all("[data-source]", copy)) formula.replaceWith(formula.dataset.source);
  for (const cell of all("td + td", copy)) cell.before(" | ");
  for (const block of all("p, tr, .number", copy)) block.before(" ");
  return copy.textContent.replace(/\s+/g, " ").trim();
}

const PREFILL = {
  add(form) {
    form.quote.value = selectedText();
  },
  triage(form) {
    form.bucket.value = asked.dataset.bucket;
    form.severity.value = asked.dataset.level;
  },
  edit() {
    const fields = JSON.parse(asked.dataset.readable).map((edit) => {
      const field = one("#replacement").content.cloneNode(true);
      one("code", field).textContent = edit.old;
      one("textarea", field).value = edit.new;
      return field;
    });
    one("#replacements").replaceChildren(...fields);
  },
};

function ask(name, holder) {
  const dialog = one(`#ask-${name}`);
  const form = one("form", dialog);
  asked = holder;
  form.reset();
  one(".id", form).textContent = holder?.dataset.id ?? "";
  one(".refusal", form).textContent = "";
  PREFILL[name]?.(form);
  dialog.showModal();
}

async function showSource({ file, line, last }) {
  const source = await request(`source?${new URLSearchParams({ file, line, last })}`);
  if (source.refusals) return tell(source.refusals);
  const items = source.lines.map((text, index) => {
    const item = document.createElement("li");
    item.textContent = text;
    item.value = source.first + index;
    item.classList.toggle("current", item.value >= line && item.value <= last);
    return item;
  });
  one("#lines").replaceChildren(...items);
  one("#address").textContent = `${source.path}:${line}`;
  one("#editor").href = source.link;
  ask("source");
}

const BUTTONS = {
  accept: (button) => act({ do: "accept", fixes: [fixOf(holderOf(button))] }),
  "accept-all"(button) {
    const holders = all(".card:not([hidden]) [data-edits]", button.closest(".group"));
    act({ do: "accept", fixes: holders.filter((holder) => !isSkipped(holder)).map(fixOf) });
  },
  skip(button) {
    const { edits } = holderOf(button).dataset;
    if (!skipped.delete(edits)) skipped.add(edits);
    showSkips();
  },
  undo: (button) => act({ do: "undo", ids: [holderOf(button).dataset.id] }),
  "undo-last": () => act({ do: "undo", ids: [...lastPatches].reverse() }),
  reopen(button) {
    const { id, bucket } = holderOf(button).dataset;
    act({ do: "triage", id, bucket: bucket === "drop" ? "author-required" : bucket });
  },
  source: (button) => showSource(button.dataset),
  dismiss: (button) => button.closest("dialog").close(),
  "hide-toast": () => tell([]),
};

document.addEventListener("click", (event) => {
  // The second half of a double click could land on the next issue's button.
  const button = event.detail > 1 ? null : event.target.closest("button");
  if (button?.dataset.ask) ask(button.dataset.ask, holderOf(button));
  else if (button?.dataset.do) BUTTONS[button.dataset.do](button);
});

document.addEventListener("keydown", (event) => {
  const elsewhere = event.target.matches("textarea, select, input") || one("dialog[open]");
  const plain = !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey);
  if (event.key === "u" && plain && !elsewhere && lastPatches.length) BUTTONS["undo-last"]();
});

for (const dialog of all("dialog")) {
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    const name = dialog.id.replace("ask-", "");
    if (name === "edit") {
      const fix = { id: asked.dataset.id, edits: JSON.parse(asked.dataset.readable) };
      all("textarea", dialog).forEach((field, index) => (fix.edits[index].new = field.value));
      act({ do: "accept", fixes: [fix] });
    } else {
      act({ do: name, id: asked?.dataset.id, ...Object.fromEntries(new FormData(event.target)) });
    }
  });
}

// Follows edits made in an editor, and reviews run in a terminal.
async function follow() {
  const idle = () => !(document.hidden || isBusy() || one("dialog[open]"));
  const version = () => one("#top").dataset.version;
  if (idle()) {
    const seen = version();
    const { content, refusals } = await request(`content?${new URLSearchParams({ seen })}`);
    if (refusals || troubled) tell(refusals ?? []);
    troubled = Boolean(refusals);
    if (content && idle() && seen === version()) show(content);
  }
  setTimeout(follow, POLL_INTERVAL);
}

setTimeout(follow, POLL_INTERVAL);
