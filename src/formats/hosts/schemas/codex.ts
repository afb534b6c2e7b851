import { valueAt } from '../../data.ts';
import { WHOLE_LINE } from './claude-servers.ts';
import type { Scope } from './claude-settings.ts';
import {
  ANY,
  BOOLEAN,
  chosen,
  each,
  either,
  mapOf,
  NUMBER,
  oneOf,
  reacting,
  refused,
  type Shape,
  STRING,
  STRINGS,
  table,
  text,
  under,
} from './shapes.ts';
import { CODEX, does, ignoredBy } from './sources.ts';

const ignored = ignoredBy(CODEX);
const OBJECT = mapOf(ANY);

function server(value: unknown, mayBeInherited: boolean): Shape {
  const has = (key: string): boolean => valueAt(value, key) !== undefined;
  const shared = {
    ...each('enabled required', BOOLEAN),
    ...each('startup_timeout_sec tool_timeout_sec', NUMBER),
    ...each('enabled_tools disabled_tools', STRINGS),
    startup_timeout_ms: NUMBER,
    tools: ANY,
    disabled: chosen((isOff) =>
      isOff === true
        ? ignored(refused('is no key of a server', 'the server still starts: write enabled = false'))
        : ANY,
    ),
  };
  if (has('command')) {
    const line = reacting(does(CODEX, 'drops-entry', 'server'), text(WHOLE_LINE));
    const command = chosen((one) => (typeof one === 'string' ? line : STRING));
    const keys = {
      ...shared,
      command,
      args: STRINGS,
      env: mapOf(STRING),
      cwd: STRING,
      url: refused('stands beside command'),
    };
    return table(keys, { catchesTopKeys: true, mistaken: { environment: 'env' } });
  }
  if (has('url')) {
    const keys = {
      ...shared,
      ...each('url bearer_token_env_var', STRING),
      ...each('http_headers env_http_headers', mapOf(STRING)),
      ...each('args env', refused('stands beside url')),
      bearer_token: refused('is not allowed', 'name a variable in bearer_token_env_var'),
    };
    return table(keys, { catchesTopKeys: true, mistaken: { headers: 'http_headers' } });
  }
  const lacking = table({}, { required: ['command|url'] });
  const unless = "the user's own config.toml defines a server of that name";
  return mayBeInherited ? reacting({ ...does(CODEX, 'does-not-start'), unless }, lacking) : lacking;
}

const POLICY = either(oneOf('on-request on-failure never'), OBJECT);

function settings(mayInherit: boolean): Record<string, Shape> {
  return {
    ...each('model review_model developer_instructions model_instructions_file model_reasoning_effort', STRING),
    ...each(
      'project_doc_max_bytes model_context_window model_auto_compact_token_limit tool_output_token_limit',
      NUMBER,
    ),
    ...each('project_doc_fallback_filenames project_root_markers', STRINGS),
    approval_policy: chosen((value) =>
      value === 'untrusted' ? refused('is "untrusted", which is no longer supported') : POLICY,
    ),
    sandbox_mode: oneOf('read-only workspace-write danger-full-access'),
    model_verbosity: oneOf('low medium high'),
    model_reasoning_summary: oneOf('auto concise detailed none'),
    web_search: oneOf('disabled cached indexed live'),
    personality: oneOf('none friendly pragmatic'),
    sandbox_workspace_write: table({ network_access: BOOLEAN, writable_roots: STRINGS }, { catchesTopKeys: true }),
    shell_environment_policy: table({ inherit: oneOf('core all none'), set: mapOf(STRING) }, { catchesTopKeys: true }),
    features: table({}, { others: either(BOOLEAN, OBJECT), catchesTopKeys: true }),
    ...each('agents tools skills', OBJECT),
    mcp_servers: mapOf(chosen((value) => server(value, mayInherit))),
  };
}

export function codexConfig(scope: Scope): Shape {
  const personal = ignored(refused("counts only in the user's own config.toml"));
  return table(
    {
      ...settings(scope !== 'user'),
      ...(scope !== 'user' &&
        each('openai_base_url chatgpt_base_url model_provider model_providers notify profile profiles otel', personal)),
    },
    {
      mistaken: {
        ...under('sandbox_workspace_write', 'network_access writable_roots'),
        mcp: 'mcp_servers',
        sandbox: 'sandbox_mode',
        ...each('approval_mode approvalMode ask_for_approval', 'approval_policy'),
        reasoning_effort: 'model_reasoning_effort',
        experimental_instructions_file: 'model_instructions_file',
      },
    },
  );
}

/** One that `config.toml` names gets its name and description from there. */
export function codexSubagent(isNamedInConfig: boolean): Shape {
  const foreign = each(
    'agent allowed_tools capabilities color effort keywords prompt role short-description system_prompt tags when_to_use',
    refused('is no key of a subagent'),
  );
  return table(
    { ...settings(false), ...each('name description', STRING), ...foreign },
    {
      required: isNamedInConfig ? [] : ['name', 'description', 'developer_instructions'],
      mistaken: { instructions: 'developer_instructions' },
    },
  );
}
