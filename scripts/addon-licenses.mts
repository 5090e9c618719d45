// Run before packing: gathers the licences of the crates that are linked into the addon.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

interface Crate {
  name: string;
  version: string;
  license: string;
  authors: string[];
  repository: string | null;
  source: string | null;
  manifest_path: string;
}

const cargo = (command: string): string =>
  execFileSync('cargo', command.split(' '), { encoding: 'utf8', maxBuffer: 2 ** 26 });

const linked = cargo('tree -p hornbook-node -e normal,no-proc-macro --target all --prefix none')
  .split('\n')
  .map((line) => line.split(' ', 2).join(' '));
const { packages }: { packages: Crate[] } = JSON.parse(cargo('metadata --format-version 1'));

const credits: string[] = [];
const cratesByText = new Map<string, string[]>();
for (const { name, version, license, authors, repository, source, manifest_path } of packages) {
  if (source === null || !linked.includes(`${name} v${version}`)) continue;
  credits.push([`${name} ${version}`, license, ...authors, repository].filter(Boolean).join('; '));
  const folder = dirname(manifest_path);
  for (const file of readdirSync(folder).filter((each) => /^(licen[cs]e|notice)/i.test(each))) {
    const text = readFileSync(join(folder, file), 'utf8').trim();
    cratesByText.set(text, [...(cratesByText.get(text) ?? []), name]);
  }
}

const texts = [...cratesByText].map(([text, names]) => `==== ${names.join(', ')}\n\n${text}`);
const sections = ['The addon is linked with these crates.', credits.join('\n'), ...texts];
mkdirSync('native', { recursive: true });
writeFileSync(join('native', 'LICENSES.txt'), `${sections.join('\n\n')}\n`);
