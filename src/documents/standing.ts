import type { CheckContext } from '../core/check.ts';
import { memo } from '../core/memo.ts';
import { HOME, isInside, nameOf, parentOf } from '../core/paths.ts';
import { entriesOf, stringsOf, valueAt } from '../formats/data.ts';
import { frontMatterOf } from '../formats/markdown/front-matter.ts';
import type { FoundAgentFile } from './agent-files.ts';
import type { Standing } from './document.ts';
import { isShelved, templateAround } from './provenance.ts';
import { Reader } from './reader.ts';

const NAMES_ITS_SOURCE = /^\s*(?:source|upstream|github-repo|origin):\s*["']?(?:https?:|[\w-]+\/[\w.-]+["']?\s*$)/m;

/** Skill installers list what they brought in. */
const installedSkills = memo(async (context: CheckContext): Promise<Set<string>> => {
  const { paths } = context.snapshot;
  const reader = new Reader(context);
  const locks = ['skills-lock.json', '.skill-lock.json'].flatMap((name) => paths.named(name));
  const skills = (await Promise.all(locks.map((lock) => reader.data(lock)))).flatMap((lock) =>
    entriesOf(valueAt(lock, 'skills')),
  );
  const fetched = skills.filter(([, entry]) => valueAt(entry, 'sourceType') !== 'local').map(([name]) => name);
  return new Set([...fetched, ...stringsOf(valueAt(await reader.data('boost.json'), 'skills'))]);
});

/** Undefined for a file that is somebody else's, or that no agent is meant to load. */
export async function standingOf(
  context: CheckContext,
  file: FoundAgentFile,
  text: string,
): Promise<Standing | undefined> {
  const { kind, name, path, home } = file;
  const folder = parentOf(path);
  // The user's own files speak of whichever project is open.
  if (home === HOME) return { is: 'portable', folder: HOME };
  if (isShelved(home) || (kind === 'skill' && isShelved(parentOf(parentOf(name))))) return undefined;
  const template = templateAround(name) ?? (kind === 'instructions' && nameOf(home) === 'assets' ? home : undefined);
  if (template !== undefined) return { is: 'portable', folder: template };
  if (kind === 'instructions') return home === '' ? { is: 'own' } : standingOfNested(name);
  // A skill or plugin that the project ships runs in its users' projects.
  if (name[0] !== '.' && !name.includes('/.')) return { is: 'secondary' };
  if (kind !== 'skill') return { is: 'own' };

  if ((await installedSkills(context)).has(nameOf(folder))) return undefined;
  // A project's own skill needs no licence or source of its own.
  const body = frontMatterOf(text)?.body;
  const frontMatter = body ? text.slice(body.start, body.end) : '';
  const hasLicenceFile = context.snapshot.paths.children(folder).some((other) => /^licen[cs]e/i.test(nameOf(other)));
  if (hasLicenceFile || NAMES_ITS_SOURCE.test(frontMatter)) return { is: 'portable', folder };
  return { is: /^license:/m.test(frontMatter) ? 'secondary' : 'own' };
}

function standingOfNested(name: string): Standing | undefined {
  // Hosts on macOS and Windows load `claude.md`, but below the root it is as often a page about Claude.
  if (!/^(?:[Cc]laude|[Aa]gents|[Gg]emini|[Hh]arness)\.md$/.test(nameOf(name))) return { is: 'own' };
  return /(?:^|\/)(?:docs?|content|website|site)\//i.test(name) ? undefined : { is: 'secondary' };
}

/** For a document that is no agent file. `within` is a folder that the user named. */
export function standingOfPage(path: string, otherwise: Standing, within = ''): Standing {
  if (isInside(path, HOME)) return { is: 'portable', folder: HOME };
  const folder = templateAround(path) ?? (/(?:^|[-_.])template[-_.]/i.test(nameOf(path)) ? path : undefined);
  return folder === undefined || isInside(within, folder) ? otherwise : { is: 'portable', folder };
}
