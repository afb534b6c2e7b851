import { stringsOf, valueAt } from '../../data.ts';
import {
  ANY,
  chosen,
  each,
  listOf,
  mapOf,
  NUMBER,
  oneOf,
  reacting,
  refused,
  type Shape,
  STRING,
  type TextRule,
  table,
  text,
} from './shapes.ts';
import { CLAUDE, does, ignoredBy } from './sources.ts';

/** A program's name, with arguments after it. A path may have spaces. */
export const WHOLE_LINE: TextRule = {
  breaks: /^[\w.-]+ +\S/,
  problem: 'holds arguments, which belong in args',
};

const EDITOR_VARIABLE: TextRule = {
  breaks: /\$\{(?:workspace(?:Folder|Root)|userHome|(?:env|input):[^}]*)\}/,
  problem: "holds one of an editor's variables",
};
const PROJECT_VARIABLE: TextRule = {
  breaks: /\$\{CLAUDE_PROJECT_DIR\}/,
  problem: 'holds CLAUDE_PROJECT_DIR, which is not set yet and needs a default',
  mend: (value) => value.replace(/(?<=\$\{CLAUDE_PROJECT_DIR)\}/g, ':-.}'),
};

const TYPE = oneOf('stdio http sse ws streamable-http sdk', {
  local: 'stdio',
  remote: 'http',
  streamableHttp: 'http',
  streamable_http: 'http',
});
const ignored = ignoredBy(CLAUDE);

function server(value: unknown, isPlugin: boolean): Shape {
  const [type, command] = [valueAt(value, 'type'), valueAt(value, 'command')];
  // A shell expands the variable itself.
  const hasProject = isPlugin || /sh$/.test(stringsOf(command)[0] ?? '');
  const variables = reacting(
    does(CLAUDE, 'takes-literally'),
    text(EDITOR_VARIABLE, ...(hasProject ? [] : [PROJECT_VARIABLE])),
  );
  const expanded = chosen((one) => (typeof one === 'string' ? variables : STRING));
  const shared = {
    type: TYPE,
    timeout: NUMBER,
    disabled: chosen((isOff) =>
      isOff === true
        ? ignored(refused('is no key of a server', 'the server still starts: name it in disabledMcpjsonServers'))
        : ANY,
    ),
  };
  if (type === 'sdk') return ANY;
  if (
    type === undefined
      ? command === undefined && valueAt(value, 'url') !== undefined
      : !/^(?:stdio|local)$/i.test(String(type))
  ) {
    const keys = {
      ...shared,
      ...(type === undefined && { type: oneOf('http') }),
      url: expanded,
      headers: mapOf(expanded),
    };
    return table(keys, {
      required: ['type', 'url'],
      mistaken: { transport: 'type', ...each('serverUrl httpUrl', 'url') },
    });
  }
  const folder = ignored(text({ breaks: /^(?!\.\/?$|\$\{\w+(?::-\.)?\}\/?$)./, problem: 'is no key of a server' }));
  return table(
    {
      ...shared,
      command: chosen((one) => (WHOLE_LINE.breaks.test(String(one)) ? text(WHOLE_LINE) : expanded)),
      args: listOf(expanded),
      env: mapOf(expanded),
      cwd: folder,
    },
    { required: ['command'], mistaken: { environment: 'env', arguments: 'args', cmd: 'command' } },
  );
}

function claudeServers(isPlugin: boolean): Shape {
  const skipped = (shape: Shape): Shape => reacting(does(CLAUDE, 'drops-entry', 'server'), shape);
  // A string among the servers is a comment.
  const others = skipped(chosen((value) => (typeof value === 'string' ? ANY : server(value, isPlugin))));
  return table(isPlugin ? {} : { workspace: skipped(refused('has a reserved name')) }, { others });
}

export function claudeServerFile(isPlugin: boolean): Shape {
  const servers = claudeServers(isPlugin);
  const wrapped = table(
    { mcpServers: servers },
    { required: ['mcpServers'], mistaken: each('servers mcp', 'mcpServers') },
  );
  return chosen((value) => {
    if (Object.keys(value ?? {}).length === 0) return ANY;
    // A plugin may leave the key out.
    return isPlugin && valueAt(value, 'mcpServers') === undefined ? servers : wrapped;
  });
}
