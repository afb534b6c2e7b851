import type { CheckContext } from '../../../core/check.ts';
import { groupBy } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { HOME } from '../../../core/paths.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import { placeOf } from '../../../documents/edit.ts';
import { placeText } from '../../../formats/data-places.ts';
import type { Host } from '../../../formats/hosts/hosts.ts';
import type { Server } from '../../../formats/hosts/servers.ts';
import { SERVER_FILES } from '../../../formats/hosts/settings-files.ts';
import { mainInstructionsOf } from '../context/read-together.ts';
import { hasOnlyInstructions, setupsOf } from '../context/setup.ts';
import { isLeftBehind } from '../context/use.ts';
import { type ServerFile, serverFilesOf } from '../servers/server-files.ts';
import { bridgeFix, isMadeLocally, link } from './bridges.ts';

const SAME_FORMAT = ['.mcp.json', '.cursor/mcp.json'];

export async function serverGaps(context: CheckContext): Promise<Observation[]> {
  const { serverFiles, unparsed, problems } = await serverFilesOf(context);
  // What cannot be read may hold any server.
  if (unparsed.length + problems.length > 0) return [];
  const usable = serverFiles.filter(
    ({ settings }) => !settings.isPlugin && (settings.home === '' || settings.home === HOME),
  );
  const sources = usable
    .filter(({ file, settings }) => settings.host && context.snapshot.paths.hasFile(file.path))
    // The file that can be linked comes first.
    .sort((a, b) => SAME_FORMAT.indexOf(b.file.path) - SAME_FORMAT.indexOf(a.file.path));
  const gaps: { host: Host; own: string; source: ServerFile; missed: Server[] }[] = [];
  for (const { host } of setupsOf(context).filter(({ isClear }) => isClear)) {
    const own = SERVER_FILES[host.id];
    if (own === undefined || (await isMadeLocally(context, own, false))) continue;
    const known = usable
      .filter(({ settings }) => settings.host === host.id || (host.id === 'copilot' && settings.name === '.mcp.json'))
      .flatMap(({ servers }) => servers);
    for (const source of sources) {
      // A host has no use for itself as a server.
      const missed = source.servers.filter(
        (server) => !known.some((other) => isSame(server, other)) && !server.name.toLowerCase().includes(host.id),
      );
      if (missed.length > 0) gaps.push({ host, own, source, missed });
      known.push(...missed);
    }
  }
  if (gaps.length === 0) return [];
  const past = await context.history.past();
  const lines = (await mainInstructionsOf(context)).flatMap(
    ({ file }) => file.text.toLowerCase().match(/^.*mcp.*$/gm) ?? [],
  );
  const isAskedFor = ({ name }: Server): boolean => lines.some((line) => line.includes(name.toLowerCase()));
  const groups = groupBy(gaps, ({ source, missed }) =>
    [source.file.path, ...missed.map(({ name }) => name)].join('\0'),
  );
  return Promise.all(
    [...groups.values()].flatMap((same) =>
      same.slice(0, 1).map(async ({ source: { file, servers }, missed }): Promise<Observation> => {
        const hosts = listed(same.map(({ host }) => host.name));
        const canLink = SAME_FORMAT.includes(file.path) && same.every(({ own }) => SAME_FORMAT.includes(own));
        // A list of servers is often one person's taste, unless the host has most of it, or the instructions count on it.
        const hasMost = file.path === SERVER_FILES.claude && missed.length * 2 <= servers.length;
        const isTended = same.some(({ host }) => !hasOnlyInstructions(context, host));
        const isForAll = hasMost || (isTended && missed.some(isAskedFor));
        const areUnused = await Promise.all(same.map(({ host }) => isLeftBehind(context, host)));
        // A file that the project once had was taken away on purpose.
        const wasTakenAway = same.every(({ own }) => past.gone.hasFile(own));
        const mayBeMeant = !isForAll || wasTakenAway || !areUnused.includes(false);
        return {
          severity: mayBeMeant ? 'info' : 'warning',
          ...placeOf(file, await placeText(file, missed[0]?.keys ?? [], missed[0]?.name ?? '')),
          subject: hosts,
          message: `${hosts} ${same.length > 1 ? 'do' : 'does'} not load ${missed.length === 1 ? `the MCP server "${missed[0]?.name}"` : `${amount(missed.length, 'MCP server')} of this file`}`,
          evidence: [
            ...(missed.length > 1 ? [{ text: listed(missed.map(({ name }) => name)) }] : []),
            ...same.map(({ host, own }) => ({ text: `${host.name} takes a project's servers from ${own}` })),
          ],
          fix:
            canLink && !mayBeMeant
              ? bridgeFix(
                  context,
                  same.map(({ own }) => link(own, file.path)),
                )
              : undefined,
        };
      }),
    ),
  );
}

function isSame(a: Server, b: Server): boolean {
  const essence = ({ name }: Server): string => name.toLowerCase().replace(/[-_ ]|mcp|server/g, '');
  const target = ({ url, words }: Server): string => url ?? words.join(' ');
  return essence(a) === essence(b) || target(a) === target(b);
}
