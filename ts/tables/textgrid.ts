export interface Interval {
  start: number;
  end: number;
  text: string;
}

const quoted = (text: string): string => `"${text.replaceAll('"', '""')}"`;

/** Praat's long text format. A tier's intervals are in order; its gaps are filled with blanks. */
export function formatTextGrid(
  start: number,
  end: number,
  tiers: Record<string, readonly Interval[]>,
): string {
  const range = (from: number, to: number, indent: string): string[] => [
    `${indent}xmin = ${from}`,
    `${indent}xmax = ${to}`,
  ];
  const items = Object.entries(tiers).flatMap(([name, given], tier) => {
    const intervals = withBlanks(given, start, end);
    return [
      `    item [${tier + 1}]:`,
      '        class = "IntervalTier"',
      `        name = ${quoted(name)}`,
      ...range(start, end, ' '.repeat(8)),
      `        intervals: size = ${intervals.length}`,
      ...intervals.flatMap((interval, at) => [
        `        intervals [${at + 1}]:`,
        ...range(interval.start, interval.end, ' '.repeat(12)),
        `            text = ${quoted(interval.text)}`,
      ]),
    ];
  });
  const head = ['File type = "ooTextFile"', 'Object class = "TextGrid"', ''];
  const sizes = ['tiers? <exists>', `size = ${Object.keys(tiers).length}`, 'item []:'];
  return `${[...head, ...range(start, end, ''), ...sizes, ...items].join('\n')}\n`;
}

function withBlanks(given: readonly Interval[], start: number, end: number): Interval[] {
  const intervals: Interval[] = [];
  let time = start;
  for (const interval of given) {
    if (interval.start > time) intervals.push({ start: time, end: interval.start, text: '' });
    intervals.push(interval);
    time = interval.end;
  }
  if (time < end) intervals.push({ start: time, end, text: '' });
  return intervals;
}
