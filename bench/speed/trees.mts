// Tree growing beside LightGBM, and stepwise selection beside wagon growing one plain tree.
// All times are CPU seconds on one thread.
import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { growRegressionTree, leafOf, rowOf, selectFeatures } from '../../dist/engine/trees.js';
import { CATEGORICAL_COLUMNS, type DurationTable, durationTable } from './duration-table.mts';
import { timeCall } from './measure.mts';

const run = promisify(execFile);
const minLeafRows = 20;

export interface TreeTask {
  train: DurationTable;
  test: DurationTable;
}

/** Errors are root mean squares: `error` on the test rows, which is the one that counts. */
export interface TreeResult {
  seconds: number;
  error: number;
  trainingError: number;
}

export function treeTask(rows: number): TreeTask {
  return { train: durationTable(rows, 1), test: durationTable(100_000, 2) };
}

async function inFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'hornbook-trees-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true });
  }
}

export async function hornbookTree({ train, test }: TreeTask): Promise<TreeResult> {
  const { cpu: seconds, result: tree } = await timeCall(() =>
    growRegressionTree(train.columns, train.target, { minLeafRows }),
  );
  const errorOn = ({ columns, target }: DurationTable): number => {
    const misses = target.map((value, row) => value - tree.mean[leafOf(tree, rowOf(columns, row))]);
    return Math.sqrt(misses.reduce((sum, miss) => sum + miss ** 2, 0) / misses.length);
  };
  return { seconds, error: errorOn(test), trainingError: errorOn(train) };
}

export async function lightgbmTree(task: TreeTask): Promise<TreeResult> {
  const python = process.env.HORNBOOK_PYTHON ?? 'python3';
  await run(python, ['-c', 'import lightgbm']).catch((cause: unknown) => {
    throw new Error(
      `LightGBM is missing: run "${python} -m pip install lightgbm", or set HORNBOOK_PYTHON`,
      { cause },
    );
  });
  return inFolder(async (folder) => {
    const write = (name: keyof TreeTask): Promise<void>[] => [
      writeFile(
        join(folder, `${name}.u8`),
        task[name].columns.map(({ values }) => values),
      ),
      writeFile(join(folder, `${name}.f64`), task[name].target),
    ];
    await Promise.all([...write('train'), ...write('test')]);
    const driver = fileURLToPath(new URL('../peers/lightgbm-tree.py', import.meta.url));
    const { stdout } = await run(python, [
      driver,
      folder,
      `${CATEGORICAL_COLUMNS}`,
      `${minLeafRows}`,
    ]);
    return JSON.parse(stdout) as TreeResult;
  });
}

/** Selects until no column helps, judging on the last tenth of the rows. */
export async function hornbookSelection({
  train,
}: TreeTask): Promise<{ seconds: number; chosen: number }> {
  const heldOut = new Uint8Array(train.target.length).fill(1, 0.9 * train.target.length);
  const { cpu: seconds, result } = await timeCall(() =>
    selectFeatures(train.columns, train.target, { heldOut, minLeafRows, threads: 1 }),
  );
  return { seconds, chosen: result.steps.length };
}

function wagonDescription({ columns }: DurationTable): string {
  const fields = columns.map(
    ({ kind, values }, at) =>
      `(f${at} ${kind === 'numeric' ? 'float' : [...new Set(values)].join(' ')})`,
  );
  return `((duration float) ${fields.join(' ')})`;
}

/** Wagon's CPU seconds, or null if it was stopped at `cap`. */
async function runWagon(
  folder: string,
  stop: number,
  cap: number | 'unlimited',
): Promise<number | null> {
  const wagon = `wagon -desc table.desc -data table.txt -stop ${stop} -quiet -o table.tree`;
  const script = `ulimit -c 0; ulimit -S -t ${cap}; ${wagon} >/dev/null; echo $?; times`;
  const { stdout, stderr } = await run('bash', ['-c', script], {
    cwd: folder,
    env: { ...process.env, LC_ALL: 'C' },
  });
  const [status, , children] = stdout.split('\n');
  if (status === `${128 + constants.signals.SIGXCPU}`) return null;
  if (status === '127') throw new Error('wagon is missing: run "apt-get install speech-tools"');
  if (status !== '0') throw new Error(`wagon failed: ${stderr}`);
  const times = [...children.matchAll(/(\d+)m([\d.]+)s/g)];
  return times.reduce(
    (sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds),
    0,
  );
}

/** Reading the table is not counted. If `stopped`, wagon needs more than `seconds`. */
export function wagonTree(
  { train }: TreeTask,
  capSeconds: number,
): Promise<{ seconds: number; stopped: boolean }> {
  return inFolder(async (folder) => {
    const lines = Array.from(
      train.target,
      (value, row) => `${value} ${rowOf(train.columns, row).join(' ')}\n`,
    );
    await writeFile(join(folder, 'table.txt'), lines.join(''));
    await writeFile(join(folder, 'table.desc'), wagonDescription(train));
    const reading = (await runWagon(folder, lines.length, 'unlimited'))!;
    const total = await runWagon(folder, minLeafRows, Math.ceil(reading + capSeconds));
    return { seconds: total === null ? capSeconds : total - reading, stopped: total === null };
  });
}
