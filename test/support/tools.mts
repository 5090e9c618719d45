import { spawnSync } from 'node:child_process';
import test from 'ava';

/** `test`, or if the command fails here, a skipped test whose title says what to install. */
export function testWith(name, [program, ...args]: string[]) {
  const present = spawnSync(program, args).status === 0;
  return (title, run) =>
    present ? test(title, run) : test.skip(`${title} (install ${name} to run it)`, run);
}

export const clusterTest = testWith('redis-server', ['redis-server', '--version']);
