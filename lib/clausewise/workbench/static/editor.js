// The editor's view. It draws what editor.py sends, and passes on what the person does.
// Nodes are made by `el` alone, which takes every string as text.

const OPERATOR = /("[^"]*"|\b(?:AND|OR|NOT|EXCEPT|NEAR\/\d+|BEFORE\/\d+)\b)/;
const PAGE = 30; // texts fetched at a time
const PATIENCE = 2000; // milliseconds before a wait is announced
const KEYS = [
  ["↓ ↑", "move"],
  ["A", "accept"],
  ["R", "reject"],
  ["1–9", "strike a term"],
  ["E", "edit"],
  ["N", "new"],
  ["U", "undo"],
  ["/", "search"],
  ["S", "save"],
];

/** Make an element from "tag.class", its attributes and handlers, and its children. */
function el(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean).map((name) => `cw-${name}`));
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(key, value === true ? "" : value);
  }
  return fill(node, ...children);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

/** Give a node these children, and touch only those that differ: a long list is slow to lay out again. */
function patch(node, children) {
  const wanted = new Set(children);
  for (const child of [...node.children]) if (!wanted.has(child)) child.remove();
  let next = node.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else node.insertBefore(child, next);
  }
  return node;
}

const number = new Intl.NumberFormat("en").format;
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const percent = (share, digits = 0) => (share == null ? "–" : `${(100 * share).toFixed(digits)}%`);
const signed = (value) => (value < 0 ? `−${number(-value)}` : `+${number(value)}`);
const quiet = (...children) => el("span.quiet", {}, ...children);
const empty = (text) => el("p.empty", {}, text);
const labelTag = (label, kind = "") =>
  el(`span.label.${kind}`, {}, label.split(/(?<=_)/).map((part, place) => [place > 0 && el("wbr"), part]));
const coloured = (when) =>
  when.split(OPERATOR).map((part, place) => (place % 2 && part[0] !== '"' ? el("span.op", {}, part) : part));
const condition = (when) => el("code.code", {}, coloured(when));
const effect = ({ fixed, broken }) => [
  el(`span.${fixed ? "good" : "quiet"}`, {}, `${number(fixed)} fixed`),
  el(`span.${broken ? "bad" : "quiet"}`, {}, `${number(broken)} broken`),
];

function meter(precision) {
  const bar = el(`i.${precision < 0.5 ? "low" : "high"}`);
  bar.style.width = `${100 * (precision ?? 0)}%`;
  return el("span.meter", {}, bar);
}

/** Call the actions of editor.py as functions that return promises. */
function connect(model, onNews, onSlow) {
  const waiting = new Map();
  const view = Math.random().toString(36).slice(2);
  let serial = 0;
  const listen = (message) => {
    if (!message.id) return onNews(message);
    const [resolve, reject, timer] = waiting.get(message.id) ?? [];
    waiting.delete(message.id);
    clearTimeout(timer);
    if (!waiting.size) onSlow(false);
    return message.error ? reject?.(new Error(message.error)) : resolve?.(message);
  };
  model.on("msg:custom", listen);
  const call = (action, values = {}) =>
    new Promise((resolve, reject) => {
      const id = `${view}-${++serial}`;
      waiting.set(id, [resolve, reject, setTimeout(onSlow, PATIENCE, true)]);
      model.send({ id, action, values });
    });
  return [call, () => model.off("msg:custom", listen)];
}

/** Run a task one at a time. Calls made meanwhile become one more run. */
function latest(task) {
  let running = null;
  let again = false;
  const loop = async () => {
    try {
      do {
        again = false;
        await task();
      } while (again);
    } finally {
      running = null;
    }
  };
  return () => {
    again = true;
    return (running ??= loop());
  };
}

class Editor {
  rules = new Map();
  rows = new Map(); // a rule's node, kept until the rule changes
  groups = new Map(); // a label's node
  typed = new Map(); // forms that were changed and not applied, by rule
  items = []; // what the arrow keys move through
  queue = Promise.resolve();
  tab = "Rules";
  cursor = null;
  found = null; // the rules that the search finds
  filter = { kind: null, panel: PAGE, group: "all", texts: PAGE };

  constructor(model, host) {
    [this.call, this.close] = connect(
      model,
      ({ state, notice }) => (notice ? this.say(notice, true) : this.state && this.update(state)),
      (isSlow) => fill(this.slow, isSlow && "Waiting for Python…"),
    );
    this.loadPanel = latest(() => this.drawPanel().catch((error) => fill(this.list, empty(error.message))));
    this.loadTrial = latest(() => this.drawTrial().catch((error) => this.say(error.message, true)));
    this.loadSearch = latest(async () => {
      const query = this.search.value.trim();
      this.found = query ? new Set((await this.ask("search", { query })).rules) : null;
      await this.loadPanel();
    });
    this.build(model.get("page"));
    host.append(this.root);
    if (model.get("page")) addEventListener("beforeunload", (event) => this.typed.size && event.preventDefault());
    this.run(async () => {
      const opened = await this.ask("open");
      this.update(opened);
      this.offerDraft(opened.draft);
      await this.loadPanel();
      if (this.items.length) this.choose(this.items[0]);
      else this.startRule();
      if (model.get("page")) this.list.focus();
    });
  }

  async ask(action, values) {
    const { result, warning } = await this.call(action, values);
    if (warning) this.warning = warning;
    return result;
  }

  /** Do what the person asked after all that they asked before, however fast they type. */
  run(task) {
    this.queue = this.queue.then(async () => {
      const focused = this.root.contains(document.activeElement);
      [this.warning, this.busy] = [null, true];
      try {
        await task();
        if (this.warning) this.say(this.warning, true);
      } catch (error) {
        this.say(error.message, true);
      }
      this.busy = false;
      if (this.stale) this.refreshForm();
      const now = document.activeElement;
      if (focused && (now === document.body || now.disabled)) this.list.focus({ preventScroll: true });
    });
  }

  button(name, label, task, attributes = {}) {
    const onclick = (event) => {
      event.stopPropagation();
      this.run(task);
    };
    return el(`button.${name}`, { type: "button", onclick, ...attributes }, label);
  }

  say(message, isError = false) {
    fill(this.status, el(`span.${isError ? "bad" : ""}`, { role: isError && "alert" }, message));
  }

  // The frame

  build(isPage) {
    const field = (name, key, attributes) => el(name, { ...attributes, oninput: () => this.type(key) });
    this.fields = {
      label: field("select", "label", { "aria-label": "Label" }),
      when: field("textarea", "when", {
        "aria-label": "Condition",
        placeholder: 'card NEAR/3 (arriv* OR "in the post")',
        spellcheck: "false",
        autocapitalize: "off",
        rows: 1,
      }),
      points: field("input", "points", { type: "number", step: 1, title: "Leave it empty for the points that fit best" }),
      priority: field("input", "priority", { type: "number", step: 1, min: 0 }),
      note: field("input", "note", { placeholder: "Why it is here" }),
    };
    const { label, when, points, priority, note } = this.fields;
    const labelled = (text, input) => el(`label.field.${text.toLowerCase()}`, {}, quiet(text), input);
    this.search = el("input", {
      type: "search",
      placeholder: "Search words, labels, notes",
      "aria-label": "Search",
      oninput: () => this.loadSearch(),
    });
    this.unreviewed = el("input", { type: "checkbox", onchange: () => this.loadPanel() });
    this.root = el(
      `div.editor.${isPage ? "page" : ""}`,
      {
        tabindex: -1,
        "data-lm-suppress-shortcuts": "true", // keeps JupyterLab's own keys from acting
        onkeydown: (event) => this.press(event),
        onmouseup: (event) => this.offerSelection(event),
      },
      (this.header = el("div.header", {}, quiet("Waiting for Python. If nothing appears, run the cell again."))),
      (this.progress = el("div.progress")),
      (this.banner = el("div.banner")),
      el(
        "div.panes",
        {},
        el(
          "div.left",
          {},
          (this.tabs = el("div.tabs", { role: "tablist" })),
          (this.tools = el("div.tools")),
          (this.list = el("div.list", { tabindex: 0, role: "group" })),
        ),
        el(
          "div.right",
          {},
          el(
            "div.form",
            {},
            el("div.row", {}, (this.title = el("strong")), label, (this.actions = el("span.actions"))),
            (this.box = el("div.box", {}, (this.mirror = el("div.mirror", { "aria-hidden": "true" })), when)),
            (this.terms = el("div.terms")),
            el("div.row", {}, labelled("Points", points), labelled("Priority", priority), labelled("Note", note)),
          ),
          (this.summary = el("div.summary")),
          (this.texts = el("div.texts", { tabindex: 0, role: "group", "aria-label": "Matching texts" })),
        ),
      ),
      el(
        "div.footer",
        {},
        (this.status = el("div.status", { role: "status" })),
        (this.slow = el("div.slow.bad", { role: "status" })),
        el("div.keys", {}, KEYS.map(([key, does]) => el("span", {}, el("kbd", {}, key), does))),
      ),
      (this.popup = el("div.popup")),
    );
    this.ruleTools = [this.search, el("label.check", {}, this.unreviewed, "To review")];
    this.ruleTools.push(this.button("", "New rule", () => this.startRule({}, true)));
  }

  update(state) {
    const labelsChanged = String(state.labels) !== String(this.state?.labels);
    this.state = state;
    for (const rule of state.changed) {
      this.rules.set(rule.rule, rule);
      this.rows.delete(rule.rule);
    }
    this.present = new Set(state.order);
    if (labelsChanged) this.drawLabels();
    this.drawHeader();
    if (this.found) this.loadSearch();
    else this.loadPanel();
    this.stale = true;
    if (!this.busy) this.refreshForm(); // else the task may go on to another rule, which saves one trial
  }

  refreshForm() {
    if (!this.form) return;
    if (this.form.rule != null && !this.present.has(this.form.rule)) this.show(this.blank());
    else this.show(this.form.rule == null || this.form.dirty ? this.form : this.formOf(this.form.rule));
  }

  drawLabels() {
    fill(this.fields.label, this.state.labels.map((label) => el("option", { value: label }, label)));
  }

  drawHeader() {
    const { name, order, terms, scores, aside, undo, unsaved, approval, failing } = this.state;
    const accepted = order.filter((rule) => this.rules.get(rule).locked).length;
    const tile = (caption, ...values) => el("div.tile", {}, quiet(caption), el("div.values", {}, ...values));
    const change = (before, after) => [
      quiet(`${percent(before, 1)} →`),
      el("strong.figure", {}, percent(after, 1)),
    ];
    const changes = scores.accuracy ? effect(scores) : quiet(`${number(scores.changed)} changed`);
    fill(
      this.header,
      el(
        "div.tile.name",
        {},
        el("strong", {}, name, unsaved && el("span.unsaved", {}, "unsaved")),
        quiet(`${count(order.length, "rule")} · ${count(terms, "term")} · ${number(accepted)} accepted`),
      ),
      tile(
        `${scores.accuracy ? "Accuracy" : "Coverage"} on ${count(scores.texts, "text")}, original → now`,
        change(...(scores.accuracy ?? scores.coverage)),
        this.button("link.effect", changes, () => this.open("Changes")),
      ),
      scores.accuracy && el("div.uncovered", {}, tile("No rule", el("strong.figure", {}, percent(1 - scores.coverage[1], 1)))),
      aside.texts > 0 &&
        tile(
          `${number(aside.texts)} kept aside${aside.asked ? `, scored ${count(aside.asked, "time")}` : ""}`,
          aside.accuracy
            ? change(...aside.accuracy)
            : this.button("link", "Score them", () => this.edit("score_aside")),
        ),
      el(
        "div.actions",
        {},
        failing > 0 && this.button("link.bad", `${count(failing, "example")} failing`, () => this.open("Book")),
        this.button("", "Undo", () => this.undo(), { disabled: !undo, title: undo }),
        this.button(unsaved ? "primary" : "", "Save", () => this.save()),
        this.button("", "Sign off", () => this.askToSave(true)),
      ),
      approval && el("div.approval", {}, quiet(approval)),
    );
    const bar = el("i");
    bar.style.width = `${(100 * accepted) / (order.length || 1)}%`;
    fill(this.progress, bar);
  }

  // The left pane

  async open(tab) {
    Object.assign(this.filter, { kind: null, panel: PAGE });
    [this.tab, this.items] = [tab, []];
    this.drawTabs();
    fill(this.list, empty("Working…"));
    await this.loadPanel();
    this.list.focus({ preventScroll: true });
    this.items.find((item) => item.key === this.cursor)?.node.scrollIntoView({ block: "nearest" });
  }

  drawTabs() {
    if (this.tabs.dataset.open === this.tab) return;
    this.tabs.dataset.open = this.tab;
    this.list.setAttribute("aria-label", this.tab);
    const names = ["Rules", "Mistakes", "Problems", "Suggestions", "Changes", "Book"];
    const tabs = names.map((name) => {
      const shown = name === "Mistakes" && !this.state.scores.accuracy ? "Uncovered" : name;
      const selected = String(name === this.tab);
      return this.button("tab", shown, () => this.open(name), { role: "tab", "aria-selected": selected });
    });
    fill(this.tabs, tabs);
    fill(this.tools, this.tab === "Rules" && this.ruleTools);
  }

  async drawPanel() {
    const tab = this.tab;
    this.drawTabs();
    const { kind, panel: limit } = this.filter;
    const data = tab === "Rules" ? null : await this.ask("panel", { tab, kind, limit });
    if (tab !== this.tab) return;
    this.items = [];
    const top = tab === "Rules" ? null : this.list.scrollTop;
    const focused = this.list.contains(document.activeElement);
    patch(this.list, [this[`draw${tab}`](data)].flat(2).filter(Boolean));
    if (top) this.list.scrollTop = top;
    if (focused && !this.list.contains(document.activeElement)) this.list.focus({ preventScroll: true });
    this.mark();
  }

  /** Make a node one of the items that the keyboard and the mouse can choose. */
  item(key, node, choose) {
    const item = { key, node, choose };
    node.onclick = () => this.run(() => this.choose(item));
    this.items.push(item);
    return node;
  }

  choose(item) {
    this.cursor = item.key;
    this.mark();
    // scrollIntoView would also move the notebook.
    const [row, list] = [item.node, this.list].map((node) => node.getBoundingClientRect());
    this.list.scrollTop += Math.min(row.top - list.top - 32, Math.max(row.bottom - list.bottom + 48, 0));
    item.choose();
  }

  mark() {
    for (const node of this.list.querySelectorAll("[aria-current]")) node.removeAttribute("aria-current");
    this.items.find((item) => item.key === this.cursor)?.node.setAttribute("aria-current", "true");
  }

  neighbour(step) {
    return this.items[this.items.findIndex((item) => item.key === this.cursor) + step];
  }

  more(shown, total, key, load) {
    const task = () => {
      this.filter[key] += 3 * PAGE;
      return load();
    };
    return total > shown && this.button("link.more", `Show more (${number(total - shown)} left)`, task);
  }

  drawRules() {
    const groups = new Map(this.state.labels.map((label) => [label, []]));
    for (const rule of this.state.order.map((key) => this.rules.get(key))) {
      if ((this.found?.has(rule.rule) ?? true) && !(this.unreviewed.checked && rule.locked)) {
        groups.get(rule.label).push(rule);
      }
    }
    const sections = [...groups].filter(([, rules]) => rules.length);
    if (!sections.length) return empty(this.state.order.length ? "No rule is left to show." : "No rules yet.");
    const columns = this.state.scores.accuracy ? "texts · precision" : "texts";
    return sections.map(([label, rules]) => {
      const group = this.groups.get(label) ?? el("div.group", {}, el("div.heading", {}, labelTag(label), quiet(columns)));
      this.groups.set(label, group);
      const rows = rules.map((rule) => this.item(rule.rule, this.ruleRow(rule), () => this.showRule(rule.rule)));
      return patch(group, [group.firstChild, ...rows]);
    });
  }

  ruleRow(rule) {
    if (!this.rows.has(rule.rule)) {
      const row = el(
        `div.item.rule.${this.typed.has(rule.rule) ? "typed" : ""}`,
        { "data-rule": rule.rule },
        el("span.tick", { title: rule.locked && "Accepted" }, rule.locked ? "✓" : ""),
        el("span.points", {}, signed(rule.points)),
        el(
          "span.wording",
          {},
          condition(rule.when),
          rule.priority > 0 && el("span.badge", {}, `priority ${rule.priority}`),
          rule.note && el("span.remark", {}, rule.note),
        ),
        el("span.support", {}, number(rule.support)),
        this.state.scores.accuracy && el("span.precision", {}, meter(rule.precision), percent(rule.precision)),
      );
      this.rows.set(rule.rule, row);
    }
    return this.rows.get(rule.rule);
  }

  textCard(text) {
    const verdict = { true: "good", false: "bad", null: "" };
    return el(
      "div.text",
      { "data-label": text.wanted },
      el("div.words", { dir: "auto" }, text.pieces.map((part, place) => (place % 2 ? el("mark", {}, part) : part))),
      el(
        "div.about",
        {},
        text.label != null && labelTag(text.label, text.own === false ? "other" : ""),
        text.before != null && text.before !== text.label && quiet("was ", labelTag(text.before)),
        text.right !== true || text.before != null
          ? el(`span.${verdict[text.right]}`, {}, text.before != null ? "now " : "gets ", labelTag(text.answer))
          : el("span.good", { title: "The book gets this text right" }, "✓"),
        el("span.place", {}, `row ${text.row}`),
      ),
      text.rules &&
        el(
          "div.reasons",
          {},
          text.rules.map((key) => {
            const rule = this.rules.get(key);
            const side = rule.label === text.wanted ? "good" : rule.label === text.answer ? "bad" : "quiet";
            const parts = [el("span.points", {}, signed(rule.points)), labelTag(rule.label, side), condition(rule.when)];
            return this.button("reason", parts, () => this.showRule(key));
          }),
          !text.rules.length && quiet("No rule applies"),
          text.more > 0 && quiet(`and ${count(text.more, "other rule")}`),
        ),
    );
  }

  drawMistakes({ kinds, texts, total }) {
    const onchange = (event) => {
      Object.assign(this.filter, { kind: kinds[event.target.selectedIndex][0], panel: PAGE });
      this.list.scrollTop = 0;
      this.loadPanel();
    };
    const options = kinds.map(([name, size]) =>
      el("option", { selected: name === this.filter.kind }, `${name} (${number(size)})`),
    );
    const focused = this.tools.contains(document.activeElement);
    fill(this.tools, el("select", { "aria-label": "Kind of mistake", onchange }, options));
    if (focused) this.tools.firstChild.focus();
    const cards = texts.map((text) => {
      const card = this.textCard(text);
      card.classList.add("cw-item");
      return this.item(`text ${text.place}`, card, () => {
        if (text.rules.length) this.showRule(text.rules[0]);
        else this.startRule({ label: text.wanted });
      });
    });
    if (!total) return empty("None are left.");
    const hint = el("p.hint", {}, "Select words in any text to make a rule of them.");
    return [hint, cards, this.more(texts.length, total, "panel", this.loadPanel)];
  }

  drawProblems({ problems, total }) {
    const cards = problems.map(({ rule: key, kind, message }) => {
      const rule = this.rules.get(key);
      const heading = el("div.about", {}, el("span.badge.bad", {}, kind), quiet(`Rule ${key}`), labelTag(rule.label));
      const card = el("div.item.card", {}, heading, condition(rule.when), el("div", {}, message));
      return this.item(`${key} ${message}`, card, () => this.showRule(key));
    });
    return total ? [cards, this.more(cards.length, total, "panel", this.loadPanel)] : empty("No problem was found.");
  }

  drawSuggestions({ suggestions, gap }) {
    const fillGaps = { disabled: !gap, title: "Learn new rules in place of those that were taken out" };
    const refit = { title: "Set the points of the rules that are not accepted" };
    if (!this.state.scores.accuracy) return empty("Suggestions need labelled texts.");
    fill(
      this.tools,
      this.button("", "Refit the points", () => this.edit("refit", {}, "Refitting…"), refit),
      this.button("", `Fill the gaps (${count(gap, "term")})`, () => this.edit("fill_gaps", {}, "Learning…"), fillGaps),
    );
    const cards = suggestions.map((found) => {
      const { label, when, points, rule } = found;
      const kind = el("span.badge", {}, rule == null ? "new rule" : `rewords rule ${rule}`);
      const heading = el("div.about", {}, kind, labelTag(label), el("span.effect", {}, effect(found)));
      const old = rule != null && el("s.remark", {}, this.rules.get(rule).when);
      const examples = found.examples.map((text) => el("div.remark", { dir: "auto" }, text));
      const form = () => ({ ...(rule == null ? this.blank() : this.formOf(rule)), label, when, points });
      return this.item(`${label} ${when}`, el("div.item.card", {}, heading, condition(when), old, examples), () =>
        this.show({ ...form(), dirty: true, suggested: true }),
      );
    });
    return cards.length ? cards : empty("No rule was found that would help.");
  }

  drawChanges({ edits, groups }) {
    const section = (title, ...children) => el("div.group", {}, el("div.heading", {}, title), ...children);
    if (!edits.length) return empty("Nothing has been changed yet.");
    return [
      groups.map(({ name, total, texts }) =>
        section(
          `${name} since the original: ${number(total)}`,
          texts.map((text) => this.textCard(text)),
          this.more(texts.length, total, "panel", this.loadPanel),
        ),
      ),
      section(`Edits, latest first: ${number(edits.length)}`, edits.map((edit) => el("div.card", {}, edit))),
    ];
  }

  drawBook({ otherwise, lists, examples, rejected }) {
    const section = (title, help, ...children) =>
      el("div.group", {}, el("div.heading", {}, title), el("div.card", {}, quiet(help), ...children));
    const form = (action, label, inputs, ...others) => {
      const values = () => Object.fromEntries(inputs.map((input) => [input.name, input.value]));
      const submit = (event) => {
        event.preventDefault();
        this.run(() => this.edit(action, values()));
      };
      return el("form.row", { onsubmit: submit }, inputs, el("button", {}, label), ...others);
    };
    const input = (name, title, value = "", more = {}) =>
      el("input", { name, value, placeholder: title, "aria-label": title, ...more });
    const remove = (action, values) => this.button("link", "Remove", () => this.edit(action, values));
    const list = (name = "", terms = "") =>
      form(
        "set_list",
        name ? "Set" : "Add",
        [input("name", "List name", name, { readonly: name !== "" }), input("terms", "Terms, with commas", terms, { title: terms })],
        name !== "" && remove("set_list", { name, terms: null }),
      );
    return [
      section(
        "Otherwise",
        "The label of a text to which no rule applies. If empty, the start points decide.",
        form("set_otherwise", "Set", [input("label", "Label for them", otherwise ?? "")]),
      ),
      section("Lists", "Write @name in a rule for any term of a list.", lists.map((each) => list(...each)), list()),
      section(
        "Examples",
        "Texts that must get their labels. They are saved with the book.",
        examples.map(({ text, label, answer, passed }) =>
          el(
            "div.about",
            {},
            el(`span.${passed ? "good" : "bad"}`, {}, passed ? "✓" : "✕"),
            el("span.words", { dir: "auto" }, text),
            labelTag(label),
            !passed && el("span.bad", {}, "gets ", labelTag(answer)),
            remove("remove_example", { text }),
          ),
        ),
        form("add_example", "Add", [input("text", "Text of an example"), input("label", "Its label")]),
      ),
      section("Labels", "A label that neither the book nor the texts have.", form("add_label", "Add", [input("label", "New label")])),
      rejected.length > 0 &&
        section(
          "Rejected",
          "No update or suggestion brings these back.",
          rejected.map(([label, when]) => el("div.about", {}, labelTag(label), condition(when))),
        ),
    ];
  }

  // The right pane

  blank() {
    const label = this.form?.label ?? this.state.labels[0];
    return { rule: null, label, when: "", points: "", priority: 0, note: "" };
  }

  formOf(key) {
    const { rule, label, when, points, priority, note } = this.rules.get(key);
    return { rule, label, when, points, priority, note };
  }

  values() {
    const { rule, label, when, points, priority, note } = this.form;
    return { rule, label, when, points: points === "" ? null : Number(points), priority: Number(priority), note };
  }

  showRule(key) {
    this.filter.group = "all";
    this.show(this.typed.get(key) ?? this.formOf(key));
  }

  startRule({ label, when } = {}, focus = false) {
    const form = this.typed.get(null) ?? this.blank();
    this.filter.group = "all";
    this.show({ ...form, label: label ?? form.label, when: when ?? form.when, dirty: true });
    if (this.tab === "Rules") this.cursor = null;
    this.mark();
    if (focus) this.fields.when.focus();
  }

  show(form) {
    if (form.rule !== this.form?.rule) this.texts.scrollTop = 0;
    [this.form, this.stale] = [form, false];
    this.filter.texts = PAGE;
    for (const [key, field] of Object.entries(this.fields)) {
      if (field.value !== String(form[key])) field.value = form[key];
    }
    this.drawForm();
  }

  type(key) {
    this.form = { ...this.form, [key]: this.fields[key].value, dirty: true, suggested: false };
    this.remember(this.form);
    this.drawForm();
  }

  /** Keep what was typed for a rule while the person looks at others, or forget it. */
  remember(form) {
    const { rule } = this.form;
    if (form && (rule != null || form.when.trim())) this.typed.set(rule, form);
    else this.typed.delete(rule);
    this.rows.get(rule)?.classList.toggle("cw-typed", this.typed.has(rule));
  }

  drawForm() {
    const { rule, dirty, suggested, when } = this.form;
    const keyed = (name, label, key, task) =>
      this.button(name, [label, el("kbd", { "aria-hidden": "true" }, key)], task);
    let buttons;
    if (rule == null || dirty) {
      buttons = [
        keyed("primary", rule == null ? "Add rule" : "Apply", "↵", () => this.apply()),
        suggested ? keyed("", "Reject", "R", () => this.reject()) : keyed("", "Discard", "Esc", () => this.discard()),
      ];
    } else {
      buttons = [
        this.rules.get(rule).locked
          ? this.button("", "Unlock", () => this.edit("change", { rule, locked: false }))
          : keyed("primary", "Accept", "A", () => this.accept()),
        keyed("", "Reject", "R", () => this.reject()),
        this.button("", "Remove", () => this.advance(() => this.edit("remove", { rule })), {
          title: "Unlike a rejected rule, it may be learned again",
        }),
      ];
    }
    fill(this.title, rule == null ? "New rule" : `Rule ${rule}`);
    fill(this.actions, buttons);
    fill(this.mirror, coloured(when), "\n");
    this.loadTrial();
  }

  async drawTrial() {
    const { form, filter } = this;
    if (!form.when.trim()) {
      this.box.classList.remove("cw-invalid");
      this.fields.points.placeholder = "";
      [this.terms, this.summary].forEach((node) => fill(node));
      fill(this.texts, empty("Type a condition to see the texts that it matches."));
      return;
    }
    const request = { form: this.values(), group: filter.group, limit: filter.texts };
    const { result: trial, warning } = await this.call("preview", request);
    if (form !== this.form) return;
    this.box.classList.toggle("cw-invalid", Boolean(trial.error));
    this.fields.when.setAttribute("aria-invalid", String(Boolean(trial.error)));
    for (const node of [this.summary, this.texts]) node.classList.toggle("cw-stale", Boolean(trial.error));
    if (trial.error) {
      const [before, wrong, after] = trial.pieces ?? [form.when, "", ""];
      fill(this.mirror, coloured(before), trial.pieces && el("span.wrong", {}, wrong || " "), coloured(after), "\n");
      fill(this.terms, el("div.error", { role: "alert" }, trial.error));
      return;
    }
    this.fields.points.placeholder = trial.points;
    const chip = (term, place) => {
      const record = term.support == null ? "" : `${term.narrows ? "keeps out " : ""}${number(term.support)}`;
      const weak = !term.narrows && (term.support === 0 || (term.precision ?? 1) < 0.5);
      const title = term.narrows
        ? `It keeps out ${count(term.support ?? 0, "text")}`
        : `The rule owes ${count(term.support ?? 0, "text")} to it alone`;
      const parts = [
        place < 9 && el("kbd", {}, String(place + 1)),
        term.list && quiet(`@${term.list}:`),
        el("code.code", {}, term.text),
        el(`span.${weak ? "bad" : "quiet"}`, {}, record, !term.narrows && term.precision != null && ` · ${percent(term.precision)}`),
        el("span.cross", {}, "×"),
      ];
      const attributes = { title: term.support != null && title, "aria-label": `Strike out ${term.text}` };
      return this.button("chip", parts, () => this.strike(place), attributes);
    };
    const relabel = () => {
      this.fields.label.value = trial.commonest;
      this.type("label");
    };
    const hint = trial.commonest && this.button("link", `Most matches are ${trial.commonest}: use that label`, relabel);
    fill(this.terms, trial.terms.map(chip), hint, warning && el("div.error", {}, warning));
    const groups = trial.groups.map(({ key, name, size }) => {
      const task = () => {
        Object.assign(filter, { group: key, texts: PAGE });
        this.texts.scrollTop = 0;
        return this.loadTrial();
      };
      const kind = size ? ({ fixed: "good", broken: "bad" }[key] ?? "") : "";
      const parts = [el(`strong.${kind}`, {}, number(size)), quiet(name)];
      return this.button("stat", parts, task, { "aria-pressed": String(key === filter.group), "data-group": key });
    });
    const precision = el("span.stat", {}, el("strong", {}, percent(trial.precision)), quiet("precision"));
    fill(this.summary, groups[0], this.state.scores.accuracy && precision, groups.slice(1));
    const total = trial.groups.find(({ key }) => key === filter.group)?.size ?? 0;
    const cards = trial.texts.map((text) => this.textCard(text));
    fill(this.texts, total ? cards : empty("No text."), this.more(cards.length, total, "texts", this.loadTrial));
  }

  // What the person does

  async edit(action, values, meanwhile) {
    if (meanwhile) this.say(meanwhile);
    const result = await this.ask(action, values);
    this.say(result.message);
    return result;
  }

  /** Do something to the chosen item, and go on to the next. */
  async advance(task) {
    const wanted = [this.neighbour(1), this.neighbour(0), this.neighbour(-1)].map((item) => item?.key);
    await task();
    await this.loadPanel();
    const next = wanted.map((key) => this.items.find((item) => item.key === key)).find(Boolean) ?? this.items[0];
    if (next && this.tab !== "Mistakes") this.choose(next);
  }

  async apply() {
    const { rule } = await this.edit("apply", { form: this.values() });
    this.remember(null);
    await this.loadPanel();
    const item = this.items.find(({ key }) => key === rule);
    if (item) this.choose(item);
    else this.showRule(rule);
    this.list.focus({ preventScroll: true });
    return rule;
  }

  accept() {
    return this.advance(async () => {
      const rule = this.form.dirty || this.form.rule == null ? await this.apply() : this.form.rule;
      await this.edit("accept", { rule });
    });
  }

  reject() {
    const { rule, suggested, label, when } = this.form;
    if (rule == null && !suggested) return null;
    if (!suggested) this.remember(null);
    return this.advance(() => (suggested ? this.edit("decline", { label, when }) : this.edit("reject", { rule })));
  }

  discard() {
    this.remember(null);
    this.show(this.form.rule == null ? this.blank() : this.formOf(this.form.rule));
    this.list.focus({ preventScroll: true });
  }

  async strike(place) {
    const { rule, when, dirty } = this.form;
    if (rule != null && !dirty) return this.edit("strike", { rule, place });
    this.fields.when.value = (await this.ask("without", { when, place })).when;
    return this.type("when");
  }

  async undo() {
    const { rule } = await this.edit("undo");
    await this.loadPanel();
    const item = this.items.find(({ key }) => key === rule);
    if (item) this.choose(item);
    else if (rule != null) this.showRule(rule);
  }

  async save(values = { path: this.state.path }) {
    if (!values.path) return this.askToSave(false);
    if (this.typed.size) {
      const [rule] = this.typed.keys();
      this.show(this.typed.get(rule));
      throw new Error("Not saved: this rule has a change that is not applied. Apply it or discard it first.");
    }
    try {
      await this.edit("save", values);
      return fill(this.banner);
    } catch (error) {
      if (!this.banner.querySelector("form")) this.askToSave(false, values.path.replace(/(\.\w+)?$/, "-edited$1"));
      throw error;
    }
  }

  askToSave(signing, file = this.state.path ?? "rules.yaml") {
    const path = el("input", { value: file, required: true });
    const name = el("input", { placeholder: "Your name or role", required: true });
    const onsubmit = (event) => {
      event.preventDefault();
      this.run(() => this.save({ path: path.value, approved_by: signing ? name.value : null }));
    };
    const form = el(
      "form.row",
      { onsubmit },
      signing && el("label.field", {}, quiet("Approved by"), name),
      el("label.field", {}, quiet("File"), path),
      el("button.primary", {}, signing ? "Sign and save" : "Save as"),
      this.button("", "Cancel", () => fill(this.banner)),
    );
    fill(this.banner, form);
    (signing ? name : path).focus();
  }

  offerDraft(draft) {
    const answer = (label, restore) =>
      this.button(restore ? "primary" : "", label, async () => {
        const result = await this.edit("take_draft", { restore });
        this.offerDraft(result.draft);
      });
    const row = draft && el("div.row", {}, el("span.words", {}, draft), answer("Restore them", true), answer("Discard them", false));
    fill(this.banner, row);
  }

  /** Offer to make a rule, or a part of one, from the words that are selected in a text. */
  offerSelection(event) {
    if (this.popup.contains(event.target)) return;
    fill(this.popup);
    const selection = document.getSelection();
    const words = selection.toString().trim();
    const within = (node) => node?.parentElement.closest(".cw-text .cw-words");
    const text = within(selection.anchorNode);
    if (!words || !text || text !== within(selection.focusNode)) return;
    const { label } = text.parentElement.dataset;
    const join = (name, operator) =>
      this.button("", name, async () => {
        fill(this.popup);
        const { when } = await this.ask("join", { when: operator ? this.form.when : "", operator, words });
        if (operator) this.fields.when.value = when;
        else this.startRule({ label, when });
        this.type("when");
        this.fields.when.focus();
      });
    const joins = this.form.when.trim() ? ["OR", "AND", "AND NOT"] : [];
    fill(this.popup, join("New rule", null), joins.map((operator) => join(operator, operator)));
    const [place, frame] = [selection.getRangeAt(0), this.root].map((each) => each.getBoundingClientRect());
    this.popup.style.left = `${Math.min(place.left - frame.left, frame.width - this.popup.offsetWidth - 8)}px`;
    this.popup.style.top = `${place.bottom - frame.top + this.root.scrollTop + 4}px`;
  }

  press(event) {
    if (!this.form || event.isComposing || event.altKey) return;
    const { target } = event;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const move = (step) => () => this.neighbour(step) && this.choose(this.neighbour(step));
    const toList = () => {
      this.list.focus();
      if (this.items.length) this.choose(this.items[0]);
    };
    const focusCondition = () => this.fields.when.focus();
    const focusSearch = async () => {
      if (this.tab !== "Rules") await this.open("Rules");
      this.search.select();
    };
    const typing = target.matches("input:not([type=checkbox]), textarea, select");
    let tasks = {};
    if (event.ctrlKey || event.metaKey) tasks = { s: () => this.save(), z: !typing && (() => this.undo()) };
    else if (target === this.search) tasks = { Enter: toList, ArrowDown: toList };
    else if (Object.values(this.fields).includes(target)) {
      tasks = { Enter: !event.shiftKey && (() => this.apply()), Escape: () => this.discard() };
    } else if (typing && target.form) {
      tasks = { Enter: () => target.form.requestSubmit() }; // JupyterLab keeps the browser from doing this
    } else if (!typing) {
      const onButton = target.matches("button");
      tasks = {
        ArrowDown: target !== this.texts && move(1),
        ArrowUp: target !== this.texts && move(-1),
        j: move(1),
        k: move(-1),
        a: () => this.accept(),
        r: () => this.reject(),
        u: () => this.undo(),
        s: () => this.save(),
        e: focusCondition,
        n: () => this.startRule({}, true),
        "/": focusSearch,
        Enter: !onButton && (() => (this.form.dirty ? this.apply() : focusCondition())),
        Escape: () => this.discard(),
      };
      if (/^[1-9]$/.test(key)) tasks[key] = () => this.strike(key - 1);
    }
    if (!tasks[key]) return;
    event.preventDefault();
    event.stopPropagation();
    // What is typed next belongs in the box, and must not be read as commands while earlier ones finish.
    if (!typing && !event.ctrlKey && !event.metaKey && "en".includes(key)) focusCondition();
    if (key === "/" && this.tab === "Rules") this.search.select();
    else this.run(tasks[key]);
  }
}

export default {
  render({ model, el: host }) {
    return new Editor(model, host).close;
  },
};
