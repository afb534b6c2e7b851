import type { CheckContext } from '../../../core/check.ts';
import { filterAsync, groupBy, unique } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { isInside, nameOf, parentOf } from '../../../core/paths.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { listed } from '../../../core/text/phrases.ts';
import { placesNaming } from '../../../documents/callers.ts';
import { discover } from '../../../documents/discover.ts';
import { wholeFile } from '../../../documents/edit.ts';
import { Reader } from '../../../documents/reader.ts';
import { settingsFilesOf } from '../../../documents/settings.ts';
import { HOSTS } from '../../../formats/hosts/hosts.ts';
import { PLUGIN_MANIFEST } from '../../../formats/hosts/settings-files.ts';
import type { UnreadPlace } from '../../../formats/hosts/unread-places.ts';
import { moveFix } from '../context/move-fix.ts';
import { isSetUpFor } from '../context/setup.ts';
import { isHome } from './host-files.ts';

export interface Stray {
  path: string;
  place: UnreadPlace;
}

/** Files in a place where their host never looks. Those of one kind make one finding. */
export async function unreadFiles(context: CheckContext, strays: Stray[]): Promise<Observation[]> {
  const unread = await filterAsync(strays, (stray) => isMeantForHost(context, stray));
  const groups = groupBy(unread, ({ place }) => place);
  return Promise.all(
    [...groups].map(([place, group]) =>
      describe(
        context,
        place,
        group.map(({ path }) => path),
      ),
    ),
  );
}

const meantFor = ({ path, place }: Stray): string => path.replace(place.path, place.meant);

async function isMeantForHost(context: CheckContext, stray: Stray): Promise<boolean> {
  const { path, place } = stray;
  if ((place.isReadInHome && isHome(context, '')) || (place.readBy && isSetUpFor(context, HOSTS[place.readBy])))
    return false;
  // A plugin has a layout of its own, and its manifest may name any file.
  if (context.snapshot.paths.hasFile(`${path.split('/')[0]}/${PLUGIN_MANIFEST}`)) return false;
  const reader = new Reader(context);
  const [file, right] = await Promise.all([reader.text(path), reader.text(meantFor(stray))]);
  if (!file || file.text.trim() === '' || place.holds?.test(file.text) === false) return false;
  if (place.loaders && (await isLoadedThrough(context, place.loaders, parentOf(path)))) return false;
  if (place.isMiscased) return !context.snapshot.paths.hasFile(place.meant);
  // A source or a copy of the file that does load loses nothing.
  return !right || (right.text !== file.text && !place.meant.includes('$'));
}

async function isLoadedThrough(context: CheckContext, loaders: RegExp, folder: string): Promise<boolean> {
  const paths = context.snapshot.paths.matching(loaders).filter((path) => !isInside(path, folder));
  const files = await Promise.all(paths.map((path) => new Reader(context).text(path)));
  return files.some((file) => file?.text.includes(`/${nameOf(folder)}`));
}

async function describe(
  context: CheckContext,
  place: UnreadPlace,
  [path = '', ...others]: string[],
): Promise<Observation> {
  const meant = meantFor({ path, place });
  const users = await usersOf(context, others.length > 0 ? `${parentOf(path)}/` : path, [path, ...others]);
  const moves = [path, ...others].map((one): [string, string] => [one, meantFor({ path: one, place })]);
  const isMovable =
    !place.remedy &&
    users.length === 0 &&
    moves.every(([from, to]) => !context.snapshot.entry(to) && locate(context.snapshot, from)?.path === from);
  return {
    severity: users.length > 0 ? 'info' : 'warning',
    ...wholeFile(path),
    message: `${HOSTS[place.host].name} never reads this file${place.isMiscased ? ' where letter case counts, as on Linux' : ''}: it looks for ${meant}`,
    evidence: [
      ...(others.length > 0 ? [{ text: `the same goes for ${listed(others.map(nameOf))}` }] : []),
      ...(place.remedy ? [{ text: place.remedy }] : []),
      ...(users.length > 0 ? [{ text: `${listed(users)} may pass it on` }] : []),
    ],
    suggestion: place.remedy ? undefined : meant,
    fix: isMovable ? moveFix(moves) : undefined,
  };
}

/** The scripts, settings and imports that name a path. */
async function usersOf(context: CheckContext, path: string, own: string[]): Promise<string[]> {
  const reader = new Reader(context);
  const settings = await Promise.all((await settingsFilesOf(context)).map(({ name }) => reader.text(name)));
  const { documents } = await discover(context);
  const isText = /\.mdc?$|\/$/.test(path);
  const loaded = [...settings, ...(isText ? documents.map(({ markdown }) => markdown.file) : [])];
  const naming = loaded.flatMap((file) => (file?.text.includes(path) ? [file.path] : []));
  return unique([...naming, ...(await placesNaming(context, path))]).filter((one) => !own.includes(one));
}
