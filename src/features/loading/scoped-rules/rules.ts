import type { CheckContext, Problem } from '../../../core/check.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { discover } from '../../../documents/discover.ts';
import { isShelved, templateAround } from '../../../documents/provenance.ts';
import { Reader } from '../../../documents/reader.ts';
import { type RuleFormat, ruleFormatOf } from '../../../formats/hosts/rules.ts';
import { type FrontMatter, readFrontMatter } from '../../../formats/markdown/front-matter-fields.ts';

export interface Rule {
  /** Where the host finds it. */
  name: string;
  home: string;
  format: RuleFormat;
  file: TextFile;
  frontMatter: FrontMatter | undefined;
}

/** The project's rules, once for each host that finds them. Claude Code scopes a skill as it does a rule. */
export async function rulesOf(context: CheckContext): Promise<{ rules: Rule[]; problems: Problem[] }> {
  const reader = new Reader(context);
  const rules: Rule[] = [];
  for (const { kind, name, path, home } of (await discover(context)).agentFiles) {
    const format =
      kind === 'rule' || kind === 'skill' ? ruleFormatOf(name.replace('.claude/skills/', '.claude/rules/')) : undefined;
    const file = format && !templateAround(name) && !isShelved(home) ? await reader.text(path) : undefined;
    if (!format || !file || (kind === 'skill' && !file.text.includes('\npaths:'))) continue;
    rules.push({ name, home, format, file, frontMatter: await readFrontMatter(file) });
  }
  return { rules, problems: reader.problems };
}
