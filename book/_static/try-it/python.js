// What the other scripts need from Python and JavaScript lacks, or does otherwise.
tryIt.python = (() => {
  const { folds, spaces } = tryIt.model.unicode;
  const SPACES = new RegExp(`[${spaces}]+`, "u");
  const EDGES = new RegExp(`^[${spaces}]+|[${spaces}]+$`, "gu");

  const union = (...sets) => new Set(sets.flatMap((set) => [...set]));
  const both = (a, b) => new Set([...a].filter((item) => b.has(item)));
  const without = (a, b) => new Set([...a].filter((item) => !b.has(item)));

  return {
    union,
    both,
    without,
    common: (sets) => sets.reduce(both),
    meet: (a, b) => both(a, b).size > 0,
    within: (a, b) => without(a, b).size === 0,
    same: (a, b) => a.size === b.size && both(a, b).size === a.size,
    sum: (values) => [...values].reduce((total, value) => total + value, 0),
    add: (map, key, value) => map.set(key, (map.get(key) ?? 0) + value),
    pairwise: (items) => items.slice(1).map((item, i) => [items[i], item]),
    casefold: (text) => [...text].map((c) => folds.get(c) ?? c.toLowerCase()).join(""),
    strip: (text) => text.replace(EDGES, ""),
    split: (text) => text.split(SPACES).filter(Boolean),
    isAlpha: (text) => /^\p{L}+$/u.test(text),
    isDecimal: (text) => /^\p{Nd}+$/u.test(text),
    fullMatch: (pattern, text) => new RegExp(`^(?:${pattern.source})$`, "u").test(text),
    cached(compute) {
      const found = new Map();
      return (key) => found.get(key) ?? found.set(key, compute(key)).get(key);
    },
  };
})();
