import { childOf, foldersUpFrom, parentOf } from '../../../core/paths.ts';
import type { Reader } from '../../../documents/reader.ts';
import { entriesOf, textAt, valueAt } from '../../../formats/data.ts';

/** The project's settings for a manifest, as the text of one `.npmrc`. The nearest come last, and so win. */
export async function npmrcFor(reader: Reader, manifest: string): Promise<string> {
  const texts = foldersUpFrom(parentOf(manifest)).map(async (folder) => [
    (await reader.text(childOf(folder, '.npmrc')))?.text ?? '',
    ...(await otherRegistries(reader, folder)).map(
      ([scope, url]) => `${scope === '' ? '' : `@${scope.replace(/^@/, '')}:`}registry=${url}`,
    ),
  ]);
  return (await Promise.all(texts)).reverse().flat().filter(Boolean).join('\n');
}

/** What Yarn, pnpm and Bun are told: each scope, or nothing for all packages, with its registry. */
async function otherRegistries(reader: Reader, folder: string): Promise<[string, string][]> {
  const [yarn, pnpm, bun] = await Promise.all(
    ['.yarnrc.yml', 'pnpm-workspace.yaml', 'bunfig.toml'].map((name) => reader.data(childOf(folder, name))),
  );
  const classic = (await reader.text(childOf(folder, '.yarnrc')))?.text ?? '';
  const found: [string, unknown][] = [
    ...[...classic.matchAll(/^"?(?:(@[^\s:]+):)?registry"?[ \t]+"?([^\s"]+)/gm)].map(
      ([, scope = '', url]): [string, unknown] => [scope, url],
    ),
    ['', yarn],
    ...entriesOf(valueAt(yarn, 'npmScopes')),
    ['', valueAt(pnpm, 'registry')],
    ['', valueAt(pnpm, 'registries', 'default')],
    ...entriesOf(valueAt(pnpm, 'registries')).filter(([key]) => key.startsWith('@')),
    ['', valueAt(bun, 'install', 'registry')],
    ...entriesOf(valueAt(bun, 'install', 'scopes')),
  ];
  return found
    .map(([scope, value]): [string, string] => [
      scope,
      textAt(value) || textAt(value, 'npmRegistryServer') || textAt(value, 'url'),
    ])
    .filter(([, url]) => url !== '');
}
