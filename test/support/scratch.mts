import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** Makes a folder that holds `files` and lasts as long as the test. Returns paths inside it. */
export function scratch(t, files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'hornbook-')));
  t.teardown(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  const at = (...parts) => join(folder, ...parts);
  for (const [name, content] of Object.entries<string | Uint8Array>(files)) {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), content);
  }
  return at;
}
