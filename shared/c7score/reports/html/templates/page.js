"use strict";

// Returns a function that clears the filters.
function startFilters(filters) {
  const [text, file, rule, metric, count, clear] = [
    "text", "file", "rule", "metric", "count", "clear",
  ].map((name) => document.getElementById(`filter-${name}`));
  const controls = [text, file, rule, metric];
  const groups = Array.from(document.querySelectorAll(".rule"), (element) => ({
    element,
    startedOpen: element.open,
    badge: element.querySelector(".count"),
    batches: Array.from(element.querySelectorAll(".batch"), (list) => ({
      list,
      rows: Array.from(list.children, (row) => ({
        row,
        words: `${element.dataset.rule} ${row.textContent}`.toLowerCase(),
      })),
    })),
  }));
  const total = document.querySelectorAll(".rule .batch > li").length;
  const number = (value) => value.toLocaleString("en");

  function filterBatch({ list, rows }, terms) {
    const path = file.value;
    let shown = 0;
    for (const { row, words } of rows) {
      const matches =
        (!path || row.dataset.file === path) && terms.every((term) => words.includes(term));
      if (row.hidden === matches) row.hidden = !matches;
      shown += matches;
    }
    list.hidden = !shown;
    list.style.setProperty("--rows", shown);
    return shown;
  }

  function apply() {
    const terms = text.value.toLowerCase().split(/\s+/).filter(Boolean);
    const filtering = controls.some((control) => control.value);
    let shown = 0;
    for (const { element, startedOpen, badge, batches } of groups) {
      const chosen =
        ["", element.dataset.rule].includes(rule.value) &&
        ["", element.dataset.metric].includes(metric.value);
      const left = chosen ? batches.reduce((sum, each) => sum + filterBatch(each, terms), 0) : 0;
      element.hidden = !left;
      element.open = filtering || startedOpen;
      badge.textContent = number(left);
      shown += left;
    }
    const all = `${number(total)} finding${total === 1 ? "" : "s"}`;
    count.textContent = filtering ? `${number(shown)} of ${all}` : all;
    clear.disabled = !filtering;
  }

  function reset() {
    if (clear.disabled) return;
    for (const control of controls) control.value = "";
    apply();
  }

  filters.addEventListener("input", apply);
  clear.addEventListener("click", reset);
  filters.hidden = false;
  apply();
  return reset;
}

const filters = document.getElementById("filters");
const clearFilters = filters && startFilters(filters);

// A link shows all of its target, whatever was folded or filtered away.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target?.closest("details")) return;
  if (target.matches(".rule") || target.closest("[hidden]")) clearFilters();
  for (let fold = target; (fold = fold.closest("details")); fold = fold.parentElement) {
    fold.open = true;
  }
  target.scrollIntoView();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (link) reveal(link.hash);
});
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);
