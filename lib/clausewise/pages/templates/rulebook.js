
// The page: the box for a message, and the search of the rules. Users' words are only ever set as text.

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function showAnswer(text) {
  const answer = document.getElementById("answer");
  if (!text.trim()) return answer.replaceChildren();
  const { label, unsure, points, rules } = explain(text);
  const chosen = [label].flat();
  const heading = element("p", "");
  heading.append(element("strong", chosen.join(", ") || "No label", "label"));
  if (unsure) heading.append(element("span", rules.length ? "unsure: too close to call" : "unsure: no rule applies", "flag"));

  const table = element("table", "");
  const shown = points.filter((entry) => chosen.includes(entry.label) || rules.some((rule) => rule.label === entry.label));
  const addRow = (gain, words, className) => {
    const row = table.appendChild(element("tr", "", className));
    row.append(element("td", gain, "n"), element("td", ""));
    row.lastChild.append(...words);
  };
  for (const entry of shown.slice(0, chosen.length + 3)) {
    addRow(entry.points, [String(entry.label)], "total");
    for (const rule of rules.filter((rule) => rule.label === entry.label)) {
      const gain = rule.points > 0 ? `+${rule.points}` : rule.points;
      const matched = rule.matched.filter((words) => words !== rule.when.replaceAll('"', "")).join(", ");
      addRow(gain, [element("code", rule.when), element("span", matched && ` ← ${matched}`, "quiet")]);
    }
    if (entry.start) addRow(entry.start, [element("span", "starting points", "quiet")]);
  }
  answer.replaceChildren(heading, table);
}

const folded = (text) => text.normalize("NFKC").toLowerCase();

function searchRules(query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  const groups = document.querySelectorAll("#rules details");
  let nFound = 0;
  for (const group of groups) {
    const label = group.querySelector(".label").textContent;
    const before = nFound;
    for (const row of group.querySelectorAll("tbody tr")) {
      const written = [...row.querySelectorAll("code, .searched")].map((part) => part.textContent);
      const searched = folded([label, ...written].join(" "));
      row.hidden = !words.every((word) => searched.includes(word));
      nFound += !row.hidden;
    }
    group.hidden = words.length > 0 && nFound === before;
    group.open = words.length > 0 || group.hasAttribute("data-open");
  }
  document.getElementById("found").textContent = words.length ? `Rules found: ${nFound}` : "";
}

for (const [id, show] of [["message", showAnswer], ["search", searchRules]]) {
  const input = document.getElementById(id);
  input.addEventListener("input", () => show(input.value));
  show(input.value);
}
