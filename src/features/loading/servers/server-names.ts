// Names of servers and of their tools, as settings and front matter give them, held against the project's own servers.

import type { CheckContext } from '../../../core/check.ts';
import { groupBy, sole } from '../../../core/collections.ts';
import type { Evidence, Observation } from '../../../core/finding.ts';
import { memo } from '../../../core/memo.ts';
import { decode } from '../../../core/text/encoding.ts';
import { jsonOrUndefined } from '../../../core/text/lenient.ts';
import { listed } from '../../../core/text/phrases.ts';
import type { Span, TextFile } from '../../../core/text/text-file.ts';
import { placeOf, textFix } from '../../../documents/edit.ts';
import { changeEvidence } from '../../../documents/evidence.ts';
import { Reader } from '../../../documents/reader.ts';
import { entriesOf, valueAt } from '../../../formats/data.ts';
import { serverToolOf } from '../../../formats/hosts/claude-tools.ts';
import { readServers, type Server } from '../../../formats/hosts/servers.ts';
import type { HostFile } from '../settings/host-files.ts';
import { stringsAt } from '../settings/named-paths.ts';
import { rulesIn } from '../settings/permissions.ts';
import { droppedTool } from './dropped-tools.ts';

const SERVERS = '.mcp.json';
const MOST_VERSIONS = 20;

/** `mcp__SERVER__TOOL`, or a part of it, in a file. */
export interface ToolMention {
  name: string;
  span(): Promise<Span | undefined>;
}

interface Renaming {
  to: string;
  evidence: Evidence[];
}

const serversOf = memo(
  async (context: CheckContext): Promise<Server[]> =>
    readServers(await new Reader(context).data(SERVERS), ['mcpServers']),
);

/** A server that merely left the file may live on in each person's own settings, so only a new name counts. */
const renamingsOf = memo(async (context: CheckContext): Promise<Map<string, Renaming>> => {
  const present = await serversOf(context);
  const launchOf = ({ words, url }: Server): string => [url, ...words].join(' ');
  const renamings = new Map<string, Renaming>();
  const changes = (await context.history.past()).changesTo(SERVERS).slice(0, MOST_VERSIONS);
  const { uncommitted } = await context.history.past();
  const versions = await Promise.all(
    [uncommitted, ...changes].map(async (change) => ({ change, bytes: await change.readBefore(SERVERS) })),
  );
  for (const { change, bytes } of versions) {
    const former = readServers(jsonIn(bytes), ['mcpServers']);
    for (const server of former.filter(({ name }) => !renamings.has(name))) {
      const heir = sole(
        present.filter((one) => launchOf(one) === launchOf(server) && !former.some(({ name }) => name === one.name)),
      );
      if (heir) renamings.set(server.name, { to: heir.name, evidence: [changeEvidence('renamed', change)] });
    }
  }
  return renamings;
});

/** An old version that cannot be read proves nothing. */
function jsonIn(bytes: Uint8Array | undefined): unknown {
  return jsonOrUndefined((bytes && decode(bytes)?.text) ?? '');
}

/** In a tool's name, any other character of its server's is an underscore. */
const inToolName = (server: string): string => server.replace(/[^\w-]/g, '_');

async function renamingOf(context: CheckContext, name: string): Promise<Renaming | undefined> {
  const names = entriesOf(valueAt(await new Reader(context).data(SERVERS), 'mcpServers')).map(([one]) => one);
  if (names.length === 0 || names.includes(name) || names.map(inToolName).includes(name)) return undefined;
  const plain = (text: string): string => text.toLowerCase().replace(/[\W_]/g, '');
  const twin = names.find((one) => plain(one) === plain(name));
  return (await renamingsOf(context)).get(name) ?? (twin === undefined ? undefined : { to: twin, evidence: [] });
}

/** `effect` is what follows from a name that matches no tool. */
export async function staleTools(
  context: CheckContext,
  file: TextFile,
  mentions: ToolMention[],
  effect: string,
): Promise<Observation[]> {
  const found: Observation[] = [];
  const byServer = groupBy(mentions, ({ name }) => serverToolOf(name)?.server);
  for (const [name, group] of byServer) {
    if (name === undefined) continue;
    const renaming = await renamingOf(context, name);
    // Where both names are listed, the old one is kept for people who still have it.
    if (renaming && !byServer.has(inToolName(renaming.to)))
      found.push(...(await renamed(file, group, name, renaming, effect)));
    const server = (await serversOf(context)).find((one) => inToolName(one.name) === name);
    for (const mention of server ? group : []) {
      const { tool = '*' } = serverToolOf(mention.name) ?? {};
      const evidence = server && !tool.includes('*') ? await droppedTool(context, server, tool) : undefined;
      const span = evidence && (await mention.span());
      const message = `the server ${name} no longer has the tool ${tool}, so ${effect}`;
      if (span && evidence) found.push({ severity: 'warning', ...placeOf(file, span), message, evidence: [evidence] });
    }
  }
  return found;
}

async function renamed(
  file: TextFile,
  group: ToolMention[],
  name: string,
  { to, evidence }: Renaming,
  effect: string,
): Promise<Observation[]> {
  const spans = (await Promise.all(group.map((one) => one.span()))).filter((span) => span !== undefined);
  const replacements = spans.map((span) => ({
    span,
    text: file.slice(span).replace(`mcp__${name}`, `mcp__${inToolName(to)}`),
  }));
  const [first] = replacements;
  if (!first) return [];
  const others = group.slice(1).map((one) => one.name);
  return [
    {
      severity: 'warning',
      ...placeOf(file, first.span),
      message: `${SERVERS} calls this server ${to}, not ${name}, so ${effect}`,
      evidence: [...evidence, ...(others.length > 0 ? [{ text: `the same goes for ${listed(others)}` }] : [])],
      suggestion: first.text,
      fix: textFix(file, replacements, false, []),
    },
  ];
}

export async function staleServerNames(context: CheckContext, settings: HostFile): Promise<Observation[]> {
  if (settings.settings.home !== '' || settings.scope === 'user') return [];
  const { file, data } = settings;
  const spanAt = async (keys: Parameters<HostFile['memberAt']>[0]): Promise<Span | undefined> => {
    const { value } = await settings.memberAt(keys);
    return value && { start: value.start + 1, end: value.end - 1 };
  };
  const rules = rulesIn(settings).filter(({ list }) => list !== 'allow' || settings.scope === 'shared');
  const mentions = rules.map(({ keys, text }) => ({ name: text, span: () => spanAt(keys) }));
  const found = await staleTools(context, file, mentions, 'this rule matches nothing');
  for (const key of ['enabledMcpjsonServers', 'disabledMcpjsonServers']) {
    const names = stringsAt(data, [key]);
    for (const { keys, written } of names) {
      const renaming = await renamingOf(context, written);
      const span = renaming && !names.some((other) => other.written === renaming.to) ? await spanAt(keys) : undefined;
      if (!renaming || !span) continue;
      found.push({
        severity: 'warning',
        ...placeOf(file, span),
        message: `${SERVERS} calls this server ${renaming.to}, not ${written}, so ${key} does not cover it`,
        evidence: renaming.evidence,
        suggestion: renaming.to,
        fix: textFix(file, [{ span, text: JSON.stringify(renaming.to).slice(1, -1) }], false, []),
      });
    }
  }
  return found;
}
