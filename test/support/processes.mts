import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const CLI = join(import.meta.dirname, '..', '..', 'dist', 'cli', 'main.js');

/** Starts a program, which is killed when the test ends if it is still running. */
export function start(t, program, args, env = {}) {
  const child = spawn(program, args, { env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const ended = once(child, 'close').then(([status]) => ({ status, ...output }));
  const stop = (signal: NodeJS.Signals = 'SIGKILL') => {
    child.kill(signal);
    return ended;
  };
  t.teardown(() => stop());
  const says = (pattern) =>
    until(() => {
      const text = output.stdout + output.stderr;
      if (pattern.test(text)) return true;
      if (child.exitCode !== null) throw new Error(`it ended without saying ${pattern}: ${text}`);
      return false;
    });
  return { child, output, ended, stop, says };
}

export const startHornbook = (t, args, env = {}) => start(t, process.execPath, [CLI, ...args], env);

/** Runs the command to its end: `{ status, stdout, stderr }`. */
export const hornbook = (t, ...args) => startHornbook(t, args).ended;

export async function until(isSo) {
  while (!(await isSo())) await sleep(5);
}
