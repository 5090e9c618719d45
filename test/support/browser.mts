import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { testWith } from './tools.mts';

export const chromiumTest = testWith('Chromium', ['chromium', '--version']);

/** A page in the system's Chromium, which is closed when the test ends. */
export async function newPage(t, args = []) {
  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath, args });
  t.teardown(() => browser.close());
  return browser.newPage();
}
