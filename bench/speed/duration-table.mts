// A seeded, synthetic table shaped like phone durations.
import type { Column } from '../../dist/engine/trees.js';

const PHONES = 45;
/** The phone itself and two on each side. */
const WINDOW = 5;
/** How many values each phonetic feature of a phone has. */
const CLASS_SIZES = [2, 5, 4, 4, 3, 7, 8];
/** How many values each count or position has. */
const INTEGER_SIZES = [3, 4, 5, 5, 6, 8, 10, 12, 20, 30];

export const CATEGORICAL_COLUMNS = WINDOW * (1 + CLASS_SIZES.length);

export interface DurationTable {
  /** 40 categorical columns, then 10 of integers. */
  columns: (Column & { values: Uint8Array })[];
  /** Seconds. */
  target: Float64Array;
}

/** Marsaglia's xorshift, from 0 to 1. */
function uniforms(seed: number): () => number {
  let state = Math.imul(seed, 0x9e3779b9);
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** Tables with different seeds are different samples of the same made-up language. */
export function durationTable(rows: number, seed: number): DurationTable {
  const language = uniforms(12_345);
  const ofEachPhone = (draw: () => number): number[] => Array.from({ length: PHONES }, draw);
  const classes = CLASS_SIZES.map((size) => ofEachPhone(() => Math.floor(language() * size)));
  const effects = [0.08, 0.25, 1.1, 0.4, 0.08].map((size) =>
    ofEachPhone(() => size * (language() - 0.5)),
  );

  const random = uniforms(seed);
  const skewed = (length: number, size: number): Uint8Array =>
    new Uint8Array(length).map(() => size * random() ** 1.6);
  const speech = skewed(rows + WINDOW, PHONES);
  const phones = effects.map((_, at) => speech.subarray(at, at + rows));
  const features = phones.flatMap((column) =>
    classes.map((of) => column.map((phone) => of[phone])),
  );
  const integers = INTEGER_SIZES.map((size) => skewed(rows, size));

  const [stress, , , , syllables, , , toPhraseEnd] = integers;
  const target = new Float64Array(rows).map((_, row) => {
    const context = effects.reduce((sum, effect, at) => sum + effect[phones[at][row]], 0);
    const isVowel = classes[0][phones[2][row]];
    const position =
      0.15 * isVowel * stress[row] - 0.04 * syllables[row] + 0.35 / (1 + toPhraseEnd[row]);
    const noise = 0.6 * (random() + random() + random() - 1.5);
    return Math.round(7 * Math.exp(context + position + noise)) / 100;
  });
  const columns = [
    ...[...phones, ...features].map((values) => ({ kind: 'categorical' as const, values })),
    ...integers.map((values) => ({ kind: 'numeric' as const, values })),
  ];
  return { columns, target };
}
