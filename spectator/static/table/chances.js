// Rounds chances of winning for show, so that they always add up to 100%.

/** Returns each seat's share of `weights` in whole percents, as fractions. Zero stays zero. */
export function inWholePercents(weights) {
  const total = Object.values(weights).reduce((sum, weight) => sum + weight, 0);
  if (!total) return {};
  const rows = Object.entries(weights).map(([seat, weight]) => {
    const exact = (100 * weight) / total;
    return { seat, whole: Math.floor(exact), cut: exact % 1 };
  });
  const missing = rows.reduce((left, { whole }) => left - whole, 100);
  for (const row of rows.toSorted((a, b) => b.cut - a.cut).slice(0, missing)) row.whole += 1;
  return Object.fromEntries(rows.map(({ seat, whole }) => [seat, whole / 100]));
}
