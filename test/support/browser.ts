import { pathToFileURL } from 'node:url';
import { type Browser, type BrowserContextOptions, chromium } from 'playwright-core';
import { afterAll, onTestFinished } from 'vitest';
import { programNamed } from './programs.ts';

export const CHROMIUM = programNamed('chromium', 'google-chrome');

let browser: Promise<Browser> | undefined;
// The tests of a file share one, since it takes longer to start than most of them take to run.
afterAll(async () => {
  await (await browser)?.close();
  // The next file of this worker gets this same module.
  browser = undefined;
});

/** `requests` are all but the one for the file itself. `complaints` are errors, dialogs and breaches of the page's policy. */
export async function openPage(file: string, options: BrowserContextOptions = {}) {
  const args = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];
  browser ??= chromium.launch({ executablePath: CHROMIUM, args });
  const page = await (await browser).newPage(options);
  onTestFinished(() => page.close());
  const { href } = pathToFileURL(file);
  const [requests, complaints] = [[] as string[], [] as string[]];
  await page.route(
    (url) => !url.href.startsWith(href),
    (route) => {
      requests.push(route.request().url());
      return route.abort();
    },
  );
  page.on('console', (message) => complaints.push(message.text()));
  page.on('pageerror', ({ message }) => complaints.push(message));
  page.on('dialog', (dialog) => complaints.push(dialog.message()) && dialog.dismiss());
  await page.goto(href);
  return { page, requests, complaints };
}
