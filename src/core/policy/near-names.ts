import { Refusal } from '../errors.ts';
import { nameOf } from '../paths.ts';
import { listFolder } from '../snapshot/locate.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { nearestWord } from './spelling.ts';

/** The endings of a file of settings, and what editors and downloads add to them. */
const DATA_ENDING = /(?:\.(?:jso?n\w?|jason|josn|ya?ml|toml))+(?:\.txt)?\s*$/i;

/** The files in these folders that someone may have meant as `STEM.json`: another ending, a slip, or a longer name. */
export function nearNames(snapshot: Snapshot, folders: string[], stem: string): string[] {
  const isNear = (name: string): boolean => {
    const own = name.replace(DATA_ENDING, '').replace(/^\./, '').toLowerCase();
    if (!DATA_ENDING.test(name)) return own === stem || own === `${stem}.txt`;
    return own.includes(stem) || (own.length > stem.length - 3 && nearestWord(own, [stem]) !== undefined);
  };
  return folders
    .flatMap((folder) => listFolder(snapshot, folder))
    .filter((path) => isNear(nameOf(path)) && snapshot.entry(path)?.kind !== 'folder')
    .sort();
}

/** For a policy that is absent. The defaults would delete what a file under a near name was written to keep. */
export function refuseNearName([near]: string[], wanted: string): void {
  if (near === undefined) return;
  throw new Refusal(`${near} looks like the policy, but only ${wanted} is read. No files were modified.`, {
    code: 'invalid-policy',
    hint: `Rename it to ${wanted}. If it is something else, put {} in that file.`,
  });
}
