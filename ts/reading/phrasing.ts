import type { NormedWord, NormedWords } from '../prosody/normed.js';
import { sum } from '../stats/summary.js';
import type { PhrasingFinding } from './result.js';

/** A gap inside a phrase stands out when it is this much longer than a fluent reader's. */
const LONG_PAUSE = 0.4;
/** A shorter gap is not heard as a pause. */
const SHORTEST_PAUSE = 0.08;

/** A word before a comma is hurried if it takes less than this share of its norm there. */
const HURRIED = 0.75;

/** Fluent readers often mark a comma only by drawing out the word before it. */
function isDrawnOut({ phones }: NormedWord): boolean {
  return sum(phones.map(({ duration, norm }) => duration - HURRIED * norm)) >= 0;
}

function kindOf(
  before: NormedWord,
  duration: number,
  norm: number,
): PhrasingFinding['kind'] | null {
  const { breakAfter } = before.word;
  if (breakAfter === 'none') return duration - norm >= LONG_PAUSE ? 'midPhrasePause' : null;
  const marked = duration >= SHORTEST_PAUSE || (breakAfter === 'phrase' && isDrawnOut(before));
  return marked ? null : 'readThrough';
}

export function phrasingOf(words: NormedWords): PhrasingFinding[] {
  return words.flatMap((word, at) => {
    const before = words[at - 1];
    if (!before || !word?.pause) return [];
    const { duration, norm } = word.pause;
    const kind = kindOf(before, duration, norm);
    const [start, end] = [before.phones.at(-1)!.end, word.phones[0].start];
    return kind ? [{ kind, after: at - 1, start, end, duration }] : [];
  });
}
