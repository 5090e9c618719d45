import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import test from 'ava';
import { CLI } from '../support/processes.mts';
import { scratch } from '../support/scratch.mts';

const root = join(import.meta.dirname, '..', '..');
const readme = readFileSync(join(root, 'README.md'), 'utf8');
const block = (language) => readme.split(`\`\`\`${language}\n`)[1].split('```')[0];

/** A project that has the examples and depends on Hornbook. */
function project(t, files = {}) {
  const at = scratch(t, files);
  cpSync(join(root, 'examples'), at('examples'), { recursive: true });
  mkdirSync(at('node_modules'));
  symlinkSync(root, at('node_modules', 'hornbook'));
  const options = { cwd: at(), env: { ...process.env, XDG_CACHE_HOME: at('cache') } };
  return { at, node: (args) => promisify(execFile)(process.execPath, args, options) };
}

test("the README's program prints what its comments say", async (t) => {
  const program = block('js');
  const { stdout } = await project(t, { 'example.mjs': program }).node(['example.mjs']);
  t.deepEqual(stdout.trim().split('\n'), program.match(/(?<=; \/\/ ).*/g));
});

test("the README's commands work, in order", async (t) => {
  const { at, node } = project(t);
  let printed = '';
  for (const line of block('console').trim().split('\n')) {
    const args = line.replace('$ npx hornbook ', '').match(/"[^"]*"|\S+/g);
    printed = (await node([CLI, ...args.map((arg) => arg.replaceAll('"', ''))])).stdout;
  }
  t.regex(printed, /6 of 6 words correct/);
  for (const name of ['reading.html', 'ratings.csv', 'class.html']) t.true(existsSync(at(name)));
});

test('every link and source path in the manual leads somewhere', (t) => {
  const pages = ['.', 'docs', 'bench', 'examples'].flatMap((folder) =>
    readdirSync(join(root, folder)).flatMap((name) =>
      name.endsWith('.md') ? join(root, folder, name) : [],
    ),
  );
  const broken = pages.flatMap((page) => {
    const text = readFileSync(page, 'utf8');
    const links = (text.match(/(?<=\]\()(?!https?:|#)[^)#]+/g) ?? []).map((link) =>
      join(dirname(page), link),
    );
    const paths = text.match(/(?<=[` ])(ts|crates|bench|models|test)\/[\w./-]*\w/g) ?? [];
    return [...links, ...paths.map((path) => join(root, path))].filter((path) => !existsSync(path));
  });
  t.deepEqual(broken, []);
});
