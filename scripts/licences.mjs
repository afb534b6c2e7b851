import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { CHECKOUT } from './bundling.mjs';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

/**
 * The licence of every package that has code in the bundles.
 * @param {string[]} inputs The files that were bundled.
 */
export function thirdPartyLicences(inputs) {
  const folders = new Set(inputs.flatMap((input) => PACKAGE_FOLDER.exec(input.replaceAll('\\', '/')) ?? []));
  const notices = [...folders].map((folder) => noticeOf(resolve(CHECKOUT, folder))).sort();
  return ['harness-gc includes the following packages.\n', ...notices].join(`\n${'-'.repeat(80)}\n\n`);
}

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(fs.readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = fs.readdirSync(folder).filter((file) => /^(?:licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, but has no licence file to pass on.`);
  const texts = files.map((file) => fs.readFileSync(join(folder, file), 'utf8').trim());
  return `${name} ${version} (${license})\n\n${texts.join('\n\n')}\n`;
}
