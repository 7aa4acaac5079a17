
// The page: the box for a message, and the search of the rules. Users' words are only ever set as text.
{
  const element = (tag, text, className = "") =>
    Object.assign(document.createElement(tag), { textContent: text, className });

  const remarksOn = ({ label, unsure, lead, minLead, tied, otherwise, rules }) => {
    const several = Array.isArray(label);
    const remarks = [];
    if (otherwise) remarks.push("This is the book's label for a text that gets no other.");
    else if (!rules.length) remarks.push("Only the starting points speak for this answer.");
    if (tied.length && rules.length) remarks.push(`Tied with ${tied.join(", ")}. A tie goes to the label that is listed first.`);
    if (unsure && rules.length) {
      const gap = several ? `One label is only ${lead} from the line between yes and no` : `It leads by ${lead}`;
      remarks.push(`${gap}, and the saved threshold needs ${minLead}.`);
    }
    return remarks;
  };

  const showAnswer = (text) => {
    const answer = document.getElementById("answer");
    if (!text.trim()) return answer.replaceChildren();
    const explanation = explain(text);
    const { label, unsure, points, rules } = explanation;
    const chosen = [label].flat();
    const heading = element("p", "");
    heading.append(element("strong", chosen.join(", ") || "No label", "label"), " ");
    if (unsure) heading.append(element("span", rules.length ? "unsure: too close to call" : "unsure: no rule applies", "flag"));

    const table = element("table", "");
    const addRow = (gain, words, className) => {
      const row = table.appendChild(element("tr", "", className));
      row.append(element("td", gain, "n"), element("td", "", "words"));
      row.lastChild.append(...words);
    };
    // The runner-up is shown even without a rule, since the lead is measured from it.
    const matters = (entry, place) =>
      chosen.includes(entry.label) || rules.some((rule) => rule.label === entry.label) || (place === 1 && rules.length);
    for (const entry of points.filter(matters)) {
      addRow(entry.points, [String(entry.label)], "total");
      for (const rule of rules.filter((rule) => rule.label === entry.label)) {
        const gain = rule.points > 0 ? `+${rule.points}` : rule.points;
        const matched = rule.matched.filter((words) => words !== rule.when.replaceAll('"', "")).join(", ");
        const rank = rule.counted ? rule.priority && `priority ${rule.priority}` : "overridden by a higher priority";
        const words = [element("code", rule.when), element("span", matched && ` ← ${matched} `, "quiet")];
        addRow(rule.counted ? gain : "–", rank ? [...words, element("span", rank, "flag")] : words);
      }
      if (entry.start) addRow(entry.start, [element("span", "starting points", "quiet")]);
    }
    answer.replaceChildren(heading, ...remarksOn(explanation).map((remark) => element("p", remark)), table);
  };

  // Each rule's words: those of its label, its condition and its note.
  const wordsOf = (text) => tokenize(text.replaceAll("_", " "));
  const entries = [...document.querySelectorAll("#groups tbody tr")].map((row) => {
    const label = row.closest("details").querySelector(".label");
    const written = [...row.querySelectorAll("code, .note")].map((part) => part.textContent);
    const [number, points] = [0, 1].map((cell) => Number(row.cells[cell].textContent));
    return { row, label, number, points, words: wordsOf([label.textContent, ...written].join(" ")) };
  });
  entries.sort((a, b) => b.points - a.points);

  const resultRow = ({ row, label }) => {
    const copy = row.cloneNode(true);
    copy.removeAttribute("id");
    copy.querySelector("code").before(label.cloneNode(true), element("br", ""));
    return copy;
  };

  const searchRules = (query) => {
    const words = wordsOf(query);
    const applying = new Set(explain(query).rules.map((rule) => rule.number));
    const matching = new Set(rulesWith(query));
    const isWritten = (entry) => words.every((word) => entry.words.some((own) => own.startsWith(word)));
    const kinds = {
      "Rules that these words trigger": (entry) => matching.has(entry.number) && applying.has(entry.number),
      "Rules with a term that matches, which need more": (entry) => matching.has(entry.number),
      "Other rules whose label, terms or note have these words": isWritten,
    };
    const shown = new Set();
    const results = Object.entries(words.length ? kinds : {}).flatMap(([title, belongs]) => {
      const found = entries.filter((entry) => !shown.has(entry) && belongs(entry));
      if (!found.length) return [];
      found.forEach((entry) => shown.add(entry));
      const table = element("table", "", "wide cards");
      table.append(document.querySelector("#groups thead").cloneNode(true));
      table.createTBody().append(...found.map(resultRow));
      return [element("h3", title), table];
    });
    document.getElementById("results").replaceChildren(...results);
    document.getElementById("groups").hidden = words.length > 0;
    document.getElementById("found").textContent = words.length ? `Rules found: ${shown.size}` : "";
  };

  for (const [id, show] of [["message", showAnswer], ["search", searchRules]]) {
    const input = document.getElementById(id);
    input.addEventListener("input", () => show(input.value));
    show(input.value);
  }
}
