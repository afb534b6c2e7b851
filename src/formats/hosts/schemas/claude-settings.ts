import { entriesOf, stringsOf, valueAt } from '../../data.ts';
import { HOOK_HOSTS } from '../hook-hosts.ts';
import { RULE_LISTS } from '../permission-rules.ts';
import {
  ANY,
  BOOLEAN,
  chosen,
  each,
  either,
  listOf,
  mapOf,
  NUMBER,
  oneOf,
  reacting,
  refused,
  respelled,
  type Shape,
  STRING,
  STRINGS,
  table,
  text,
  under,
} from './shapes.ts';
import { CLAUDE, claudeDocs, does, ignoredBy } from './sources.ts';

/** Whose file it is: the project's, one person's for the project, or one person's for all projects. */
export type Scope = 'shared' | 'local' | 'user';

const ignored = ignoredBy(CLAUDE);
const onlyIn = (files: string): Shape =>
  reacting(does(claudeDocs('settings-reference'), 'ignores-key'), refused(`counts only in ${files}`));

const MANAGED_ONLY = each(
  `allowAllClaudeAiMcps allowedChannelPlugins allowManagedHooksOnly allowManagedMcpServersOnly
  allowManagedPermissionRulesOnly blockedMarketplaces claudeMd managedMcpServers requiredMaximumVersion
  requiredMinimumVersion strictKnownMarketplaces strictPluginOnlyCustomization`,
  onlyIn("an organisation's managed settings"),
);

const RULES = listOf(ANY);
const COMMAND = { type: oneOf('command'), command: STRING };
const MODES = oneOf('default manual acceptEdits plan auto dontAsk bypassPermissions', { ask: 'default' });

const MISTAKEN_LISTS = {
  ...each('allowed allowedTools allowList', 'allow'),
  ...each('denied deniedTools disallowedTools disallow denyList block blocked', 'deny'),
};

/** Rules under a key of any other name. Beside a list that counts, such a key may be new, or switched off on purpose. */
function strayLists(value: unknown): Record<string, Shape> {
  if (RULE_LISTS.some((list) => valueAt(value, list) !== undefined)) return {};
  const stray = ignored(refused('holds rules, and is none of allow, ask and deny'));
  const lists = entriesOf(value).filter(
    ([key, rules]) =>
      /^[a-z]/i.test(key) &&
      !respelled(key, [...RULE_LISTS, ...Object.keys(MISTAKEN_LISTS)]) &&
      stringsOf(rules).some((rule) => /^[A-Z]\w+\(.+\)$/.test(rule)),
  );
  return Object.fromEntries(lists.map(([key]) => [key, stray]));
}

function permissions(scope: Scope, value: unknown): Shape {
  const isPersonal = (mode: unknown): boolean => scope !== 'user' && (mode === 'auto' || mode === 'bypassPermissions');
  const personal = ignored(refused("names a mode that only the user's own settings can choose"));
  return table(
    {
      ...strayLists(value),
      ...each('allow ask deny', RULES),
      additionalDirectories: STRINGS,
      defaultMode: chosen((mode) => (isPersonal(mode) ? personal : MODES)),
      ...each('disableBypassPermissionsMode disableAutoMode', oneOf('disable')),
    },
    {
      catchesTopKeys: true,
      mistaken: { ...MISTAKEN_LISTS, mode: 'defaultMode' },
    },
  );
}

const SANDBOX = table(
  {
    ...each('enabled failIfUnavailable autoAllowBashIfSandboxed allowUnsandboxedCommands', BOOLEAN),
    excludedCommands: STRINGS,
    filesystem: table(each('allowRead allowWrite denyRead denyWrite', STRINGS)),
    network: table(
      {
        ...each('allowedDomains deniedDomains allowUnixSockets', STRINGS),
        ...each('allowAllUnixSockets allowLocalBinding', BOOLEAN),
      },
      { mistaken: { allowedHosts: 'allowedDomains' } },
    ),
  },
  {
    mistaken: {
      ...under('filesystem', 'allowRead allowWrite denyRead denyWrite'),
      ...under('network', 'allowedDomains deniedDomains allowUnixSockets allowLocalBinding'),
    },
  },
);

const UNEXPANDED = reacting(
  does(CLAUDE, 'takes-literally'),
  text({ breaks: /\$\{[A-Za-z_]\w*\}|\$(?:HOME|PATH|PWD|CLAUDE_PROJECT_DIR)\b/, problem: 'holds a variable' }),
);

const MARKETPLACE = reacting(
  does(CLAUDE, 'drops-entry', 'marketplace'),
  table(
    { source: table({ source: STRING }, { required: ['source'], mistaken: { type: 'source' } }) },
    { required: ['source'] },
  ),
);

const EVENTS_AT_THE_TOP = under('hooks', HOOK_HOSTS.claude.events.join(' '));

/** What stands under `hooks` has a check of its own. */
export const CLAUDE_PLUGIN_HOOKS: Shape = table({ hooks: ANY }, { mistaken: EVENTS_AT_THE_TOP });

export function claudeSettings(scope: Scope): Shape {
  const personal = onlyIn("the user's own settings");
  return table(
    {
      ...each(
        `$schema advisorModel agent apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh language minimumVersion
        model otelHeadersHelper outputStyle plansDirectory prUrlTemplate`,
        STRING,
      ),
      ...each(
        `alwaysThinkingEnabled autoCompactEnabled autoMemoryEnabled awaySummaryEnabled disableAgentView disableAllHooks
        disableBundledSkills disableClaudeAiConnectors disableRemoteControl disableSkillShellExecution disableWorkflows
        enableAllProjectMcpServers enableWorkflows enforceAvailableModels fastMode fileCheckpointingEnabled
        includeCoAuthoredBy includeGitInstructions prefersReducedMotion promptSuggestionEnabled respectGitignore
        showClearContextOnPlanAccept showThinkingSummaries showTurnDuration skipWebFetchPreflight spinnerTipsEnabled
        syntaxHighlightingDisabled terminalProgressBarEnabled verbose voiceEnabled`,
        BOOLEAN,
      ),
      ...each('feedbackSurveyRate skillListingBudgetFraction skillListingMaxDescChars', NUMBER),
      ...each('allowedHttpHookUrls availableModels companyAnnouncements fallbackModel httpHookAllowedEnvVars', STRINGS),
      ...each('enabledMcpjsonServers disabledMcpjsonServers', either(STRINGS, STRING)),
      ...each('allowedMcpServers deniedMcpServers', ignored(listOf(ANY))),
      ...each('hooks effortLevel subagentStatusLine teammateMode forceLoginMethod pluginConfigs', ANY),
      cleanupPeriodDays: chosen((days) => (days === 0 ? refused('is 0') : NUMBER)),
      permissions: chosen((value) => permissions(scope, value)),
      sandbox: SANDBOX,
      env: mapOf(chosen((value) => (typeof value === 'string' ? UNEXPANDED : ANY))),
      statusLine: table({ ...COMMAND, padding: NUMBER }, { required: ['type', 'command'] }),
      fileSuggestion: table(COMMAND, { required: ['type', 'command'] }),
      attribution: either(
        BOOLEAN,
        table(each('commit pr', STRING), { mistaken: { commits: 'commit', pullRequests: 'pr' } }),
      ),
      enabledPlugins: mapOf(either(BOOLEAN, STRINGS)),
      extraKnownMarketplaces: ignored(mapOf(MARKETPLACE)),
      skillOverrides: mapOf(oneOf('on name-only user-invocable-only off', { disabled: 'off' })),
      modelOverrides: mapOf(STRING),
      spinnerVerbs: table({ mode: oneOf('append replace'), verbs: STRINGS }, { required: ['mode', 'verbs'] }),
      worktree: table({ baseRef: oneOf('fresh head'), ...each('symlinkDirectories sparsePaths', STRINGS) }),
      defaultShell: oneOf('bash powershell'),
      autoUpdatesChannel: oneOf('latest stable rc'),
      disableAutoMode: oneOf('disable'),
      autoMemoryDirectory: ignored(
        text({ breaks: /^(?![/\\]|~[/\\]|[A-Za-z]:)./, problem: 'is not absolute and does not start with ~/' }),
      ),
      claudeMdExcludes: listOf(
        ignored(
          text({
            breaks: /^(?![/\\~{!]|\*\*|[A-Za-z]:)./,
            problem: 'is held against absolute paths, and matches none',
            mend: (glob) => `**/${glob.replace(/^\.\//, '')}`,
          }),
        ),
      ),
      mcpServers: ignored(
        refused(
          'is not read from settings',
          `no server of it starts: move it to ${scope === 'user' ? '~/.claude.json' : '.mcp.json'}`,
        ),
      ),
      ignorePatterns: ignored(
        refused('is no setting', 'those files can be read: write Read(PATH) rules under permissions.deny'),
      ),
      ...MANAGED_ONLY,
      ...(scope !== 'user' && each('autoMode skipAutoPermissionPrompt sshConfigs', personal)),
      ...(scope === 'shared' && each('skipDangerousModePermissionPrompt useAutoModeDuringPlan', personal)),
    },
    {
      mistaken: {
        ...under('permissions', 'allow ask deny additionalDirectories defaultMode disableBypassPermissionsMode'),
        ...EVENTS_AT_THE_TOP,
        allowedTools: 'permissions.allow',
        ...each('disallowedTools deniedTools', 'permissions.deny'),
        permissionMode: 'permissions.defaultMode',
        hook: 'hooks',
        environment: 'env',
      },
    },
  );
}

/** Claude Code's settings that hold a command line, and what is lost when it fails. */
export const COMMAND_SETTINGS: [keys: string[], effect: string][] = [
  [['statusLine', 'command'], 'the status line stays empty'],
  [['subagentStatusLine', 'command'], "the subagents' status line stays empty"],
  [['fileSuggestion', 'command'], 'no files are suggested'],
  [['apiKeyHelper'], 'Claude Code gets no key'],
  [['awsAuthRefresh'], 'the login is not renewed'],
  [['awsCredentialExport'], 'Claude Code gets no credentials'],
  [['otelHeadersHelper'], 'telemetry gets no headers'],
];
