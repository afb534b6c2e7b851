// Times the filter of a report with 10,000 findings, from the keystroke to the next frame.

import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { decayedProject, makeRepository } from './made-up.mjs';
import { BIN, milliseconds, printRow } from './timing.mjs';

const FINDINGS = 10_000;
const MOST_MS = 1000;
const WIDTH = 36;

/** Runs in the page. */
async function filterBy(text) {
  const input = document.querySelector('input');
  const started = performance.now();
  input.value = text;
  input.dispatchEvent(new Event('input', { bubbles: true }));
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - started;
}

export async function benchPage() {
  const { PATH = '' } = process.env;
  const executablePath = PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(fs.existsSync);
  if (!executablePath) {
    console.log('Skipped: chromium is not on PATH.');
    return true;
  }
  const home = fs.mkdtempSync(join(tmpdir(), 'harness-gc-bench-'));
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-background-networking'] });
  try {
    const [root, file] = [join(home, 'project'), join(home, 'page.html')];
    makeRepository(root, decayedProject({ sources: 500, rules: 200, references: FINDINGS / 200, stride: 1 }));
    const timed = async (name, work) => {
      const started = performance.now();
      await work();
      printRow(WIDTH, name, milliseconds(performance.now() - started));
    };
    const args = [BIN, '-C', root, 'check', '--only', 'stale-path', '--format', 'html', '--output', file];
    await timed('Writing the page', () => spawnSync(process.execPath, args, { env: { PATH, HOME: home } }));
    const page = await browser.newPage();
    await timed(`Opening its ${(fs.statSync(file).size / 1e6).toFixed(0)} MB`, () =>
      page.goto(pathToFileURL(file).href),
    );
    if ((await page.locator('article').count()) !== FINDINGS)
      throw new Error(`The page does not have ${FINDINGS} findings.`);
    const times = [];
    for (const text of ['m', 'module-12', 'rule-199 part-3', 'no such word', ''])
      times.push(await page.evaluate(filterBy, text));
    printRow(WIDTH, 'The slowest of five filterings', milliseconds(Math.max(...times)));
    const met = Math.max(...times) < MOST_MS;
    console.log(`\nThe target of under ${MOST_MS} ms is ${met ? 'met' : 'missed'}.`);
    return met;
  } finally {
    await browser.close();
    fs.rmSync(home, { recursive: true, force: true });
  }
}
