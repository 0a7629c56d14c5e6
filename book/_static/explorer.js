// The explorer only looks things up: the library computed every number during the build.
"use strict";
(() => {
  const data = window.explorerData;
  const get = (name) => document.getElementById(`explorer-${name}`);
  const make = (tag, properties = {}, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const PANELS = {
    where: "where: the role in focus",
    what: "what: the most active concepts",
    compress: "compress: the sequencing pathway",
    word: "word: the competing words",
  };
  const keys = Object.keys(data.networks).map((key) => key.split(" "));
  const epochs = [...new Set(keys.map((key) => key[1]))];
  const lastEpoch = epochs[epochs.length - 1];
  let position = 0;

  const groups = {};
  data.messages.forEach(({ group, name, sentence }, i) => {
    groups[group] ??= get("message").appendChild(make("optgroup", { label: group }));
    groups[group].append(new Option(`${name}: ${sentence}`, i, false, name === "prepositional dative"));
  });
  for (const [name, label] of Object.entries(data.architectures)) get("architecture").add(new Option(label, name));
  for (const epoch of epochs) get("epoch").add(new Option(epoch, epoch, false, epoch === lastEpoch));
  for (const size of data.sizes) get("size").add(new Option(`${size}% of links`, size, false, size === data.sizes[1]));
  get("source").textContent = `Source: the first subject of the ${data.source}.`;

  // The chosen network's output. Controls that do not apply to it are switched off.
  function chosen() {
    const architecture = get("architecture").value;
    get("lesion").disabled = !keys.some((key) => key[0] === architecture && key[2] !== "none");
    if (get("lesion").disabled) get("lesion").value = "none";
    const lesioned = get("lesion").value !== "none";
    get("size").disabled = !lesioned;
    get("epoch").disabled = lesioned;
    if (lesioned) get("epoch").value = lastEpoch;
    const lesion = lesioned ? `${get("lesion").value} ${get("size").value}` : "none";
    return data.networks[`${architecture} ${get("epoch").value} ${lesion}`][get("message").value];
  }

  // Names and percentages of one layer's units at the current position.
  function units(layer, packed, length) {
    const bytes = [...atob(packed)].map((character) => character.charCodeAt(0));
    const width = bytes.length / length;
    const row = bytes.slice(position * width, (position + 1) * width);
    const names = data.units[layer];
    if (layer === "where" || layer === "compress") return row.map((level, i) => [names[i], level]);
    return row.slice(0, data.top).map((unit, i) => [names[unit], row[data.top + i]]);
  }

  function bar([name, level]) {
    const fill = make("span", { className: "fill" });
    fill.style.setProperty("--level", `${level}%`);
    const track = make("span", { className: "track" }, fill);
    return make("li", {}, make("span", {}, name), track, make("span", { className: "level" }, (level / 100).toFixed(2)));
  }

  function showActivity() {
    const output = chosen();
    const buttons = [...get("words").children];
    buttons.forEach((button, i) => {
      button.setAttribute("aria-pressed", i === position);
      button.tabIndex = i === position ? 0 : -1;
    });
    const panels = Object.entries(PANELS).map(([layer, title]) => {
      const body = output[layer]
        ? make("ul", { className: layer }, ...units(layer, output[layer], buttons.length).map(bar))
        : make("p", {}, "This network has no such layer.");
      return make("div", { id: `explorer-layer-${layer}` }, make("p", { className: "title" }, title), body);
    });
    get("activity").replaceChildren(...panels);
  }

  function moveTo(i) {
    const buttons = get("words").children;
    position = Math.max(0, Math.min(i, buttons.length - 1));
    showActivity();
    buttons[position].focus();
  }

  function showSentence() {
    const { words, message } = data.messages[get("message").value];
    const said = chosen().said.split(" ");
    const errors = said.filter((word, i) => word !== words[i]).length;
    position = Math.min(position, words.length - 1);
    get("meaning").textContent = message;
    get("verdict").textContent = errors ? `${errors} of ${words.length} positions wrong.` : "Every word is right.";
    const buttons = words.map((target, i) => {
      const className = said[i] === target ? "right" : "wrong";
      const button = make("button", { type: "button", className, onclick: () => moveTo(i) });
      button.append(make("span", { className: "said" }, said[i]), make("span", { className: "target" }, target));
      button.setAttribute("aria-label", `word ${i + 1}: said ${said[i]}, target ${target}, ${className}`);
      return button;
    });
    get("words").replaceChildren(...buttons);
    showActivity();
  }

  get("controls").addEventListener("change", showSentence);
  get("words").addEventListener("keydown", (event) => {
    const next = { ArrowLeft: position - 1, ArrowRight: position + 1, Home: 0, End: Infinity }[event.key];
    if (next === undefined) return;
    event.preventDefault(); // the theme would turn the page
    event.stopPropagation();
    moveTo(next);
  });
  showSentence();
})();
