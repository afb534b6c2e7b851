import { roleOf } from '../../formats/source/definitions.ts';
import { mentionAt } from '../symbols/mentions.ts';
import type { NameKind } from '../symbols/name-kind.ts';
import { definition } from './definition.ts';

const TOOL = /\bmcp__[A-Za-z\d_-]{1,80}?__([A-Za-z\d]+(?:[_-][A-Za-z\d]+)+)(?![\w*-])/g;

/** A tool of the project's own MCP server, written as hosts name it: `mcp__server__tool`. */
export const tool: NameKind = {
  mentionsIn(document) {
    const { file, blocks } = document.markdown;
    if (!file.text.includes('mcp__')) return [];
    return blocks
      .filter(({ kind }) => kind !== 'comment')
      .flatMap((block) =>
        [...file.slice(block).matchAll(TOOL)].map(({ 0: whole, 1: name = '', index }) =>
          mentionAt(document, block, name, block.start + index + whole.length - name.length),
        ),
      );
  },

  homeOf: definition.homeOf,

  roleOf(occurrence) {
    const role = roleOf(occurrence);
    return role === 'tool' || role === 'function' || (role === 'string' && /name\W+$/i.test(occurrence.before))
      ? 'tool'
      : undefined;
  },

  // Another server may have a tool of that name.
  limitsOf: () => ({ isNeverError: true }),
};
