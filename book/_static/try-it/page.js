// Shows the translator's answer as the reader types. Text is only ever added as text.
(() => {
  const TOP = 3;
  const PAUSE = 600; // milliseconds without a key before a screen reader hears the answer
  const { STOP_WORDS } = tryIt.model.tokens;
  const { sources, targets, thresholds } = tryIt.model;
  const { tokenize } = tryIt.features;
  const part = (name) => document.getElementById(`translator-${name}`);
  const input = part("query");
  let announcement;

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // The example, with a mark on each word whose stem the query has too.
  function marked(source, query) {
    const stems = (text) => tokenize(text).filter((word) => !STOP_WORDS.has(word)).map(tryIt.stem);
    const asked = new Set(stems(query));
    return source.split(/([\p{L}\p{N}']+)/u).map((piece) =>
      stems(piece).some((stem) => asked.has(stem)) ? element("mark", {}, piece) : piece);
  }

  const candidateItem = ({ target, source, score }, query) => element("li", {},
    element("div", {},
      element("span", { className: "target", lang: "id" }, target),
      element("span", { className: "score" }, `score ${score.toFixed(2).replace("-", "−")}`)),
    element("span", { className: "example" }, ...marked(source, query)));

  function show() {
    const [query, precision] = [input.value, Number(part("precision").value)];
    const { translation, confidence, reason, candidates } = tryIt.translate(query, TOP, precision);
    const threshold = thresholds.get(precision);
    const blank = !tryIt.python.strip(query);
    const headline = blank ? "Type a request, or pick an example." : translation ?? "No match";
    const why = blank ? "" : `${reason[0].toUpperCase()}${reason.slice(1)}.`;
    part("answer").dataset.state = blank ? "blank" : translation ? "translated" : "refused";
    Object.assign(part("headline"), { textContent: headline, lang: translation ? "id" : "en" });
    part("reason").textContent = why;
    part("evidence").hidden = !candidates.length;
    part("gauge").style.setProperty("--confidence", confidence);
    part("gauge").style.setProperty("--threshold", threshold);
    const overruled = !translation && confidence >= threshold;
    part("confidence").textContent = `Confidence ${confidence.toFixed(3)}, against a threshold of `
      + `${threshold.toFixed(3)}${overruled ? ": enough, but a guard refused the match" : ""}.`;
    part("candidates").replaceChildren(...candidates.map((c) => candidateItem(c, query)));
    clearTimeout(announcement);
    announcement = setTimeout(() => {
      const spoken = element("span", { lang: part("headline").lang }, headline);
      part("status").replaceChildren(...(blank ? [] : [spoken, `. ${why}`]));
    }, PAUSE);
  }

  function listPhrasebook() {
    const firstRows = [...new Set(targets)].map((target) => targets.indexOf(target));
    part("phrasebook").append(...firstRows.map((row) => element("li", {},
      sources[row], element("span", { lang: "id" }, targets[row]))));
  }

  input.addEventListener("input", show);
  part("form").addEventListener("submit", (event) => event.preventDefault());
  for (const button of part("examples").querySelectorAll("button")) {
    button.addEventListener("click", () => {
      input.value = button.value;
      show();
    });
  }
  for (const share of thresholds.keys()) {
    const usual = share === tryIt.model.precision;
    const label = `${Math.round(100 * share)}%${usual ? " (default)" : ""}`;
    part("precision").add(new Option(label, share, usual, usual));
  }
  part("precision").addEventListener("change", show);
  listPhrasebook();
  show();
})();
