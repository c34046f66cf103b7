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
  const sigmoid = (x) => (1 + Math.tanh(x / 2)) / 2;
  const chanceOf = ({ gap }) => sigmoid(curves.gap * Math.sqrt(gap) + curves.offset);

  function confidenceOf(evidence) {
    const scope = curves.similarity * evidence.similarity + curves.known * evidence.known;
    return HIGHEST_CONFIDENCE * sigmoid(scope + curves.scope_offset) * chanceOf(evidence);
  }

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
    const confidence = confidenceOf(evidence);
    const refusal = doubt(confidence, evidence, thresholds.get(precision))
      ?? tryIt.objection(query, best.rows.map((own) => sources[own]));
    const translation = refusal ? null : targets[best.rows[0]];
    return result(translation, confidence, refusal ?? "close match", candidatesOf(ranked, top));
  };
})();
