const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:$|[T\s])/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?:$|\s)/;

function dayOf(year: string, month: string, day: string): string | null {
  const iso = `${year.padStart(4, '20')}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  return new Date(iso).toJSON()?.startsWith(iso) ? iso : null;
}

/**
 * A column's days as YYYY-MM-DD, and null where a cell has none. Spreadsheets save 3/4/2026, which
 * is read only if the column shows which number is the day: by a day above 12, or by full stops.
 */
export function daysIn(cells: readonly string[]): (string | null)[] {
  const local = cells.map((cell) => YEAR_LAST.exec(cell));
  const dayFirst = local.some((parts) => parts && (Number(parts[1]) > 12 || parts[2] === '.'));
  const monthFirst = local.some((parts) => parts && Number(parts[3]) > 12);
  return cells.map((cell, at) => {
    const iso = YEAR_FIRST.exec(cell);
    if (iso) return dayOf(iso[1], iso[2], iso[3]);
    if (!local[at] || dayFirst === monthFirst) return null;
    const [, first, , second, year] = local[at];
    return dayFirst ? dayOf(year, second, first) : dayOf(year, first, second);
  });
}
