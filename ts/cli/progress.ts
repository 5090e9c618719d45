import type * as Bars from 'cli-progress';
import type { Progress } from '../index.js';

const LOG_EVERY_MS = 10_000;

let bar: Bars.SingleBar | undefined;
/** Where the current count began, to estimate the time left. */
let origin = { time: 0, done: 0 };
let last: Progress | undefined;
let loggedAt = 0;

/** A bar on a terminal, and plain lines elsewhere; both on standard error. */
export function showProgress(progress: Progress): void {
  const { stage, done, total } = progress;
  if (total === 0) {
    // Nothing is counted: this is a notice, such as that the run waits for workers.
    endProgress();
    process.stderr.write(`${stage}\n`);
    return;
  }
  const time = performance.now();
  const restarted = !last || total !== last.total || done < last.done;
  if (restarted) origin = { time, done };
  const newStage = stage !== last?.stage;
  if (newStage) loggedAt = time;
  const finished = done === total && (newStage || done !== last?.done);
  last = progress;

  if (finished) {
    endProgress();
    process.stderr.write(`${describe(progress, time)}\n`);
  } else if (process.stderr.isTTY && done < total) {
    const text = describe(progress, time);
    bar ??= startBar(text);
    bar.update(done / total, { text });
  } else if (time - loggedAt >= LOG_EVERY_MS || (newStage && done > 0)) {
    loggedAt = time;
    process.stderr.write(`${describe(progress, time)}\n`);
  }
}

/** Takes the bar off the screen, so that something else can be printed. */
export function endProgress(): void {
  bar?.stop();
  bar = undefined;
}

function startBar(text: string): Bars.SingleBar {
  const { SingleBar, Presets }: typeof Bars = require('cli-progress');
  const options = { format: '{bar} {text}', barsize: 12, clearOnComplete: true, linewrap: true };
  const started = new SingleBar(options, Presets.shades_classic);
  started.start(1, 0, { text });
  return started;
}

function describe(
  { stage, done, total, logLikelihood, framesPerSecond }: Progress,
  time: number,
): string {
  const parts = [`${stage}: ${done}/${total}`];
  if (logLikelihood !== undefined) parts.push(`log-likelihood ${logLikelihood.toFixed(3)}`);
  if (framesPerSecond !== undefined) parts.push(`${Math.round(framesPerSecond)} frames/s`);
  if (done > origin.done && done < total) {
    const seconds = ((time - origin.time) / 1000 / (done - origin.done)) * (total - done);
    parts.push(`${duration(seconds)} left`);
  }
  return parts.join(', ');
}

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
