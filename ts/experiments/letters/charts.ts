import { chart, COLOURS } from '../../report/chart.js';
import type { Html } from '../../report/page.js';
import type { LetterErrors } from './analysis.js';
import type { GridRow } from './grid.js';

/** The paper's Figure 1, with the raters' kappa as a level line if there is one. */
export function kappaByIteration(rows: readonly GridRow[], human: number | null): Promise<Html> {
  const domain = [...new Set(rows.map(({ dictionary }) => dictionary))].toReversed();
  const series = { x: 'iteration', y: 'kappa', stroke: 'dictionary' };
  const level = human === null ? [] : [human];
  return chart('Kappa on the test trials, by model iteration (0 is the baseline)', (plot) => ({
    x: { type: 'point', label: 'Iteration' },
    y: { grid: true, label: 'Kappa', nice: true },
    marginBottom: 40,
    color: { domain, range: COLOURS },
    symbol: { domain, legend: true },
    marks: [
      plot.line(rows, series),
      plot.dot(rows, { ...series, symbol: 'dictionary', r: 4 }),
      plot.ruleY(level, { strokeDasharray: '4 3' }),
      plot.text(level, {
        y: (kappa) => kappa,
        text: () => 'raters',
        frameAnchor: 'left',
        dx: 6,
        dy: 9,
      }),
    ],
  }));
}

/** One iteration of the grid, the best dictionary set first. */
export function gridChart(rows: readonly GridRow[]): Promise<Html> {
  const caption = `Agreement on the training trials with the models of iteration ${rows[0].iteration}`;
  const grammar = (row: GridRow): string => `grammar ${row.grammar}`;
  return chart(caption, (plot) => ({
    height: 660,
    marginLeft: 110,
    marginTop: 40,
    x: { axis: 'top', grid: true, percent: true, label: 'Agreement (%)', nice: true, ticks: 5 },
    y: { grid: true, label: null },
    color: { range: COLOURS },
    symbol: { legend: true },
    marks: [
      plot.dot(rows, {
        x: 'agreement',
        y: 'dictionary',
        stroke: grammar,
        symbol: grammar,
        r: 4,
        sort: { y: '-x' },
      }),
    ],
  }));
}

export function errorChart(letters: readonly LetterErrors[]): Promise<Html> {
  const bars = letters.flatMap(({ letter, falseAccepts, falseRejects }) => [
    { letter, count: falseAccepts, kind: 'Wrongly accepted (above the line)', sign: 1 },
    { letter, count: falseRejects, kind: 'Wrongly rejected (below)', sign: -1 },
  ]);
  const most = Math.max(1, ...bars.map(({ count }) => count));
  return chart("The verifier's errors, by letter", (plot) => ({
    x: { label: null, tickSize: 0 },
    y: {
      grid: true,
      label: 'Trials',
      domain: [-most, most],
      ticks: Math.min(8, 2 * most),
      tickFormat: (count: number) => `${Math.abs(count)}`,
    },
    color: { legend: true, range: COLOURS },
    marks: [
      plot.barY(bars, { x: 'letter', y: ({ count, sign }) => sign * count, fill: 'kind' }),
      plot.ruleY([0]),
    ],
  }));
}
