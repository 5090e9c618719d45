// Clocks, and the Markdown that reports them.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { median } from '../../dist/stats/summary.js';

export interface Settings {
  runs: number;
  /** For what takes tens of seconds: Kaldi's flat start, LightGBM, stepwise selection and wagon. */
  slowRuns: number;
  treeRows: number;
  /** A temporary folder. */
  work: string;
}

export interface Timing {
  /** User and system seconds, over all threads and child processes. */
  cpu: number;
  wall: number;
}

export function cpuClock(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

export async function timeCall<T>(work: () => Promise<T>): Promise<Timing & { result: T }> {
  // Where the collector is exposed, no call pays for the garbage of those before it.
  globalThis.gc?.();
  const [cpu, wall] = [cpuClock(), performance.now()];
  const result = await work();
  return { cpu: cpuClock() - cpu, wall: (performance.now() - wall) / 1000, result };
}

export interface ProgramOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** The exit statuses that are no failure. */
  statuses?: number[];
}

/** Runs a program to its end. The shell's clock leaves out the cost of starting the shell. */
export function timeProgram(
  argv: string[],
  { cwd, env, statuses = [0] }: ProgramOptions = {},
): Timing & { stdout: string } {
  const script = 'TIMEFORMAT="%3R %3U %3S"; { time "$@" 2>&4 3>&-; } 4>&2 2>&3';
  const { status, stdout, stderr, output, error } = spawnSync(
    'bash',
    ['-c', script, '-', ...argv],
    {
      cwd,
      env: { ...process.env, LC_NUMERIC: 'C', ...env },
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    },
  );
  if (error) throw error;
  if (!statuses.includes(status!))
    throw new Error(`${argv.join(' ')} failed:\n${stderr.slice(-2000)}`);
  const [wall, user, system] = output[3]!.split(' ').map(Number);
  return { cpu: user + system, wall, stdout };
}

/** Runs a script of this folder in a process of its own, and gives the figures that it prints. */
export function figuresOf(
  script: string,
  work: string,
  env: NodeJS.ProcessEnv,
): Record<string, number> {
  const argv = [
    process.execPath,
    '--expose-gc',
    '--import=tsx',
    join(import.meta.dirname, script),
    work,
  ];
  return JSON.parse(timeProgram(argv, { cwd: import.meta.dirname, env }).stdout);
}

/** Throws unless `program` is on the path. */
export function demand(program: string, howToInstall: string, env?: NodeJS.ProcessEnv): void {
  const options = { env: { ...process.env, ...env } };
  if (spawnSync('bash', ['-c', 'command -v "$0"', program], options).status !== 0) {
    throw new Error(`${program} is missing: ${howToInstall}`);
  }
}

/** Named figures, gathered over several runs. */
export class Samples {
  readonly #values = new Map<string, number[]>();

  /** A figure is then known as "OWNER NAME". */
  add(owner: string, figures: Record<string, number>): void {
    for (const [key, value] of Object.entries(figures)) {
      const name = `${owner} ${key}`;
      this.#values.set(name, [...(this.#values.get(name) ?? []), value]);
    }
  }

  median(name: string): number {
    return median(this.#values.get(name)!)!;
  }

  runs(name: string): number {
    return this.#values.get(name)!.length;
  }
}

export const digits = (value: number, count = 3): string => `${Number(value.toPrecision(count))}`;
export const percent = (share: number, places = 0): string => `${(100 * share).toFixed(places)}%`;
export const times = (ratio: number): string => `${ratio.toFixed(ratio < 3 ? 2 : 1)}x`;
export const milliseconds = (seconds: number): string => `${digits(1000 * seconds)} ms`;

/** A target as a table shows it. A miss also sets the exit status. */
export function target(text: string, met: boolean): string {
  if (!met) process.exitCode = 1;
  return met ? text : `${text} **missed**`;
}

export function markdownTable(header: string[], rows: (string | number)[][]): string {
  const lines = [header, header.map(() => '---'), ...rows];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
