import type { RatedWord, Reading, WordStatus } from '../reading/result.js';
import { groupBy } from '../stats/summary.js';
import { type Content, type Html, html } from './page.js';

/** Each has a mark of its own, so that none relies on colour. */
export const MARKS = {
  correct: { mark: '✓', words: 'correct' },
  selfCorrected: { mark: 'SC', words: 'self-corrected' },
  misread: { mark: '✗', words: 'misread' },
  skipped: { mark: '—', words: 'skipped' },
  hesitated: { mark: 'H', words: 'hesitated' },
  assisted: { mark: 'T', words: 'told' },
  repeated: { mark: 'R', words: 'repeated' },
  insertion: { mark: '^', words: 'added speech' },
  pause: { mark: '/', words: 'pause within a phrase' },
  notReached: { mark: ']', words: 'stopped here' },
};

type Kind = keyof typeof MARKS;

export const ERRORS: readonly WordStatus[] = ['misread', 'skipped', 'hesitated', 'assisted'];

/** Seconds played on each side of a word, so that its edges are not cut off. */
const MARGIN = 0.04;

export const RECORD_STYLE = `
.record { margin: .75rem 0; font: 1.3rem/2.6 Georgia, serif; word-spacing: .15em; overflow-wrap: anywhere }
.word { position: relative; padding: .1rem 0; border-radius: .2rem }
.word::before { content: attr(data-mark); position: absolute; left: 50%; bottom: 100%; translate: -50%;
  color: var(--tone); font: 700 .85rem/1 system-ui, sans-serif; white-space: nowrap }
.sign, .key b { color: var(--tone); font-family: system-ui, sans-serif; font-weight: 700 }
.sign { margin-right: .35em; padding: 0 .15em }
.correct { --tone: var(--good) }
.selfCorrected, .repeated, .insertion, .pause { --tone: var(--warn) }
.misread, .skipped, .hesitated, .assisted { --tone: var(--bad) }
.word:is(.selfCorrected, .repeated) { background: #fff3d6 }
.word:is(.misread, .skipped, .hesitated, .assisted) { background: #fde4e1;
  text-decoration: underline 2px var(--tone); text-underline-offset: .2em }
.word.skipped { text-decoration-line: line-through }
.word.notReached { color: var(--muted); font-style: italic }
.record [role=button] { cursor: pointer }
.record [role=button]:hover { background: #e3eefa }
.record [role=button].playing { background: var(--accent); color: #fff }
.key { display: flex; flex-wrap: wrap; gap: .15rem 1.25rem; margin: .75rem 0; padding: 0;
  list-style: none; color: var(--muted); font-size: .9rem }`;

interface Clip {
  start: number;
  end: number;
}

/** What a teacher needs to hear to check the mark. */
function clipOf({ words, duration }: Reading, word: RatedWord): Clip | null {
  if (word.status === 'notReached') return null;
  const wasSaid = ({ start }: RatedWord): boolean => start !== null;
  const next = words.find((other) => other.index > word.index && wasSaid(other));
  if (word.start === null || word.end === null) {
    const before = words.findLast((other) => other.index < word.index && wasSaid(other));
    const edges = [before?.start ?? 0, before?.end ?? 0, next?.start, next?.end];
    const times = edges.map((time) => time ?? duration);
    return { start: Math.min(...times), end: Math.max(...times) };
  }
  const saidAgain = word.status === 'selfCorrected' || word.repetitions > 0;
  const end = saidAgain ? Math.max(word.end, next?.start ?? duration) : word.end;
  return { start: word.start, end };
}

function playable(clip: Clip | null, label: string): Content {
  if (!clip) return null;
  const [start, end] = [Math.max(0, clip.start - MARGIN), clip.end + MARGIN];
  return html`role="button" aria-label="${label}" data-start="${start.toFixed(2)}"
  data-end="${end.toFixed(2)}"`;
}

function markedWord({ word, status, repetitions }: RatedWord, clip: Clip | null): Html {
  if (status === 'notReached') return html`<span class="word notReached">${word}</span>`;
  const kinds: Kind[] = repetitions > 0 ? [status, 'repeated'] : [status];
  const marks = kinds.map((kind) => MARKS[kind].mark).join('');
  const meaning = kinds.map((kind) => MARKS[kind].words).join(', ');
  const attributes = html`class="word ${kinds.join(' ')}" data-mark="${marks}" title="${meaning}"
  ${playable(clip, `${word}: ${meaning}`)}`;
  return html`<span ${attributes}>${word}</span>`;
}

function sign(kind: Kind, clip: Clip | null = null): Html {
  const { mark, words } = MARKS[kind];
  const attributes = html`class="sign ${kind}" title="${words}" ${playable(clip, words)}`;
  return html`<span ${attributes}>${mark}</span>`;
}

const withLineBreaks = (text: string): Content =>
  text.split('\n').map((line, at) => [at > 0 && html`<br />`, line]);

/** The passage as it was printed, marked up as a teacher would. */
export function runningRecord(reading: Reading, { canPlay }: { canPlay: boolean }): Html {
  const { text, words, phrasing } = reading;
  const insertions = groupBy(reading.insertions, ({ before }) => before);
  const pauses = new Set(
    phrasing.filter(({ kind }) => kind === 'midPhrasePause').map(({ after }) => after + 1),
  );
  const stop = words.find(({ status }) => status === 'notReached')?.index;
  const signsBefore = (index: number): Content => [
    pauses.has(index) && sign('pause'),
    insertions.get(index)?.map((clip) => sign('insertion', canPlay ? clip : null)),
    index === stop && sign('notReached'),
  ];
  const endOf = (word?: RatedWord): number => (word ? word.offset + word.word.length : 0);
  const passage = [
    words.map((word, at) => [
      withLineBreaks(text.slice(endOf(words[at - 1]), word.offset)),
      signsBefore(at),
      markedWord(word, canPlay ? clipOf(reading, word) : null),
    ]),
    withLineBreaks(text.slice(endOf(words.at(-1))).trimEnd()),
    signsBefore(words.length),
  ];
  const key = Object.entries(MARKS).map(
    ([kind, { mark, words: meaning }]) => html`<li class="${kind}"><b>${mark}</b> ${meaning}</li>`,
  );
  return html`<p class="record">${passage}</p>
    <ul class="key" aria-label="Key">
      ${key}
    </ul>`;
}
