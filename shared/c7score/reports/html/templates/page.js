"use strict";

// Returns a function that clears the filters.
function startFilters(filters) {
  const [text, rule, metric, count] = ["text", "rule", "metric", "count"].map((name) =>
    document.getElementById(`filter-${name}`),
  );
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
    let shown = 0;
    for (const { row, words } of rows) {
      const matches = terms.every((term) => words.includes(term));
      if (row.hidden === matches) row.hidden = !matches;
      shown += matches;
    }
    list.hidden = !shown;
    list.style.setProperty("--rows", shown);
    return shown;
  }

  function apply() {
    const terms = text.value.toLowerCase().split(/\s+/).filter(Boolean);
    const filtering = Boolean(terms.length || rule.value || metric.value);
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
  }

  filters.addEventListener("input", apply);
  filters.hidden = false;
  apply();
  return () => {
    if (!(text.value || rule.value || metric.value)) return;
    text.value = rule.value = metric.value = "";
    apply();
  };
}

const filters = document.getElementById("filters");
const clearFilters = filters && startFilters(filters);

// A link to a question or a rule shows all of it, whatever was folded or filtered away.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!(target instanceof HTMLDetailsElement)) return;
  if (target.matches(".rule")) clearFilters();
  target.open = true;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (link) reveal(link.hash);
});
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);
