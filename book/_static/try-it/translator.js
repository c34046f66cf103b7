// A translation or the reason for none, as in rbmt/translation/translator.py.
tryIt.translate = (() => {
  const { casefold, split, strip } = tryIt.python;
  const { sources, targets, curves, thresholds } = tryIt.model;
  const { FINAL_PUNCTUATION, OPTIONAL_SPACE } = tryIt.model.phrasebook;
  const { MAX_SENTENCE_CHARACTERS } = tryIt.model.errors;
  const { HIGHEST_CONFIDENCE } = tryIt.model.confidence;
  const FINAL = new RegExp(`[${FINAL_PUNCTUATION}]+$`, "u");

  function normalise(sentence) {
    const text = split(casefold(sentence).normalize("NFC")).join(" ");
    const bare = text.replace(FINAL, "").replace(/^[¿¡ ]+/, "");
    return (bare || text).replace(OPTIONAL_SPACE, "");
  }

  const exactRows = new Map(sources.map((source, row) => [normalise(source), row]));
  const sigmoid = (x) => 1 / (1 + Math.exp(-x));
  const chanceOf = ({ gap }) => sigmoid(curves.gap * Math.sqrt(gap) + curves.offset);
  const inScope = ({ similarity, known }) =>
    sigmoid(curves.similarity * similarity + curves.known * known + curves.scope_offset);

  function doubt(confidence, evidence, threshold) {
    if (confidence >= threshold) return null;
    const ambiguous = chanceOf(evidence) ** 2 < confidence;
    const cause = ambiguous ? "another target fits too" : "nothing is close enough";
    return `${cause}: confidence ${confidence.toFixed(3)} is below ${threshold.toFixed(3)}`;
  }

  const candidatesOf = (ranked, top) => ranked
    .map(({ rows: [row], score }) => ({ target: targets[row], source: sources[row], score }))
    .filter(({ target }, i, all) => all.findIndex((other) => other.target === target) === i)
    .slice(0, top);

  return (query, top = 3, precision = tryIt.model.precision) => {
    const result = (translation, confidence, reason, candidates = []) =>
      ({ query, translation, confidence, reason, candidates });
    if (!strip(query)) return result(null, 0, "empty input");
    if ([...query].length > MAX_SENTENCE_CHARACTERS)
      return result(null, 0, `longer than ${MAX_SENTENCE_CHARACTERS.toLocaleString("en")} characters`);
    const { ranked, evidence } = tryIt.ranking.match(query, top);
    const [best] = ranked;
    const row = exactRows.get(normalise(query));
    if (row !== undefined) {
      const first = { rows: [row], score: best.score };
      return result(targets[row], 1, "exact match", candidatesOf([first, ...ranked], top));
    }
    const confidence = HIGHEST_CONFIDENCE * inScope(evidence) * chanceOf(evidence);
    let refusal = doubt(confidence, evidence, thresholds.get(precision));
    // For a query in scope, a guard's reason says more than a number.
    if (!refusal || inScope(evidence) > 0.5)
      refusal = tryIt.objection(query, best.rows.map((own) => sources[own])) ?? refusal;
    const translation = refusal ? null : targets[best.rows[0]];
    return result(translation, confidence, refusal ?? "close match", candidatesOf(ranked, top));
  };
})();
