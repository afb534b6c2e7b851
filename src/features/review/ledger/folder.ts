import { digestOf } from '../../../core/digest.ts';
import { OWN_FOLDER } from '../../../core/own-folder.ts';

export const LEDGER_FOLDER = `${OWN_FOLDER}/reviews`;
export const LEDGER_EXTENSION = '.jsonl';

/** File systems allow 255 bytes. */
const LONGEST_NAME = 200;

/** One flat folder, so that no host takes a part of it for a folder of skills or rules. */
export function ledgerPathOf(document: string): string {
  const name = document
    .replace(/[+%<>:"\\|?*\p{Cc}]/gu, (sign) => `%${sign.charCodeAt(0).toString(16)}`)
    .replaceAll('/', '+');
  return `${LEDGER_FOLDER}/${Buffer.byteLength(name) > LONGEST_NAME ? digestOf(document) : name}${LEDGER_EXTENSION}`;
}
