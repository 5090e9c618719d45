import { sum } from '../stats/summary.js';
import { asTalk, type Step } from './steps.js';

// Any speech matches a short word here and there. These rules keep such luck from counting.

/** A right word counts its phones for a stretch being a reading; a wrong one, this against it. */
const WRONG_WORD = 1;
/** A jump over this many words must be borne out by this much evidence. */
const [LONG_JUMP, JUMP_EVIDENCE] = [3, 6];
/** Fewer wrong words than this at the end are misreadings. More are talk. */
const TRAILING_TALK = 4;

const evidenceOf = ({ index, match, right }: Step): number => {
  if (index === null) return 0;
  return right ? sum(match!.parts.map(({ phones }) => phones.length)) : -WRONG_WORD;
};

const evidenceIn = (steps: readonly Step[]): number => sum(steps.map(evidenceOf));

/** Cuts the steps wherever the reader went back or jumped ahead. */
function runsOf(steps: readonly Step[], due: number): { first: number; steps: Step[] }[] {
  const runs = [{ first: due, steps: [] as Step[] }];
  for (const step of steps) {
    const { index } = step;
    if (index !== null) {
      if (index < due || index >= due + LONG_JUMP) runs.push({ first: index, steps: [] });
      due = index + 1;
    }
    runs.at(-1)!.steps.push(step);
  }
  return runs;
}

/** Takes a jump ahead for talk, unless reading follows it. `due` is the first word not yet reached. */
export function withoutLuckyJumps(steps: readonly Step[], due = 0): Step[] {
  return runsOf(steps, due).flatMap((run) => {
    if (run.first >= due + LONG_JUMP && evidenceIn(run.steps) < JUMP_EVIDENCE) {
      return run.steps.map(asTalk);
    }
    const last = run.steps.findLast(({ index }) => index !== null)?.index ?? -1;
    due = Math.max(due, last + 1);
    return run.steps;
  });
}

/** Talk before the reading, such as instructions, shows when the reader then starts at the top. */
function withoutOpeningTalk(steps: readonly Step[]): Step[] {
  const runs = runsOf(steps, 0);
  const opening = runs.findIndex((run) => evidenceIn(run.steps) >= JUMP_EVIDENCE);
  return runs.flatMap(({ steps: own }, at) => {
    const attempts = own.filter(({ index }) => index !== null);
    const isTalk = at < opening && runs[opening].first <= (attempts[0]?.index ?? 0);
    return isTalk && attempts.length > 1 && !attempts.every(({ right }) => right)
      ? own.map(asTalk)
      : own;
  });
}

function withoutClosingTalk(steps: readonly Step[]): Step[] {
  let [total, best, end] = [0, 0, 0];
  steps.forEach((step, at) => {
    total += evidenceOf(step);
    if (total > best) [best, end] = [total, at + 1];
  });
  const wrong = steps.slice(end).filter(({ index, right }) => index !== null && !right);
  return steps.map((step, at) =>
    at >= end && wrong.length >= TRAILING_TALK ? asTalk(step) : step,
  );
}

export function withoutLuck(steps: readonly Step[]): Step[] {
  return withoutClosingTalk(withoutOpeningTalk(withoutLuckyJumps(steps)));
}
