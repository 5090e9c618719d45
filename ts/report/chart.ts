import type * as PlotLibrary from '@observablehq/plot' with { 'resolution-mode': 'import' };
import { Html, html } from './page.js';

export type Plot = typeof PlotLibrary;

/** Series colours that stay apart for colour-blind readers. Vary the symbol or the dash as well. */
export const COLOURS = ['#0b5cad', '#d55e00', '#008060', '#a24b8a', '#1d2430', '#b58900'];

/** A drawing that is scaled down to a phone cannot be read, so each chart is drawn at two widths. */
const WIDTHS = { wide: 760, narrow: 358 };

/** An Observable Plot chart as inline SVG. `draw` is called once for each width, in pixels. */
export async function chart(
  caption: string,
  draw: (plot: Plot, width: number) => PlotLibrary.PlotOptions,
): Promise<Html> {
  const [plot, { parseHTML }] = await Promise.all([
    import('@observablehq/plot'),
    import('linkedom'),
  ]);
  const { document } = parseHTML('<!doctype html><html></html>');
  const drawings = Object.entries(WIDTHS).map(([layout, width]) => {
    const { outerHTML } = plot.plot({
      document,
      width,
      height: 300,
      ariaLabel: caption,
      style: { fontSize: '12px' },
      ...draw(plot, width),
    });
    return html`<div class="${layout}">${new Html(outerHTML)}</div>`;
  });
  return html`<figure class="chart">
    <figcaption>${caption}</figcaption>
    ${drawings}
  </figure>`;
}
