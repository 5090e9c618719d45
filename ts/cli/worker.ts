import type { Command } from 'commander';
import { runWorker } from '../index.js';
import { option, workOptions } from './options.js';
import { warn } from './print.js';
import { command } from './program.js';

export function addWorker(parent: Command): void {
  command(parent, 'worker', 'do the jobs of runs that were started with --redis', [
    'hornbook worker --redis redis://queue.example.org --root /shared',
  ])
    .requiredOption('--redis <url>', 'the Redis; a password may be in HORNBOOK_REDIS_PASSWORD')
    .requiredOption('--root <dir>', 'read and write only under this folder')
    .addOption(option.threads())
    .action((options: { redis: string; root: string; threads?: number }) =>
      runWorker({ ...options, signal: workOptions(options).signal, onLog: warn }),
    );
}
