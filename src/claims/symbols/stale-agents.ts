import type { CheckContext } from '../../core/check.ts';
import { groupBy } from '../../core/collections.ts';
import type { Observation } from '../../core/finding.ts';
import { isInside } from '../../core/paths.ts';
import type { Document } from '../../documents/document.ts';
import { unlessInDoubt } from '../../documents/edit.ts';
import { classify } from '../../formats/hosts/agent-files.ts';
import { whyElsewhere } from '../engine/other-place.ts';
import { formerAgentsOf, heirOfAgent } from './agent-names.ts';
import type { Mention } from './mentions.ts';
import { judgeMention } from './verdict.ts';

const NAME = String.raw`[a-z][a-z\d]*(?:[-_:][a-z\d]+)*`;
const KIND = '(?:skill|(?:sub-?)?agent)';
/** `/name`, "the `name` skill", "skill `name`", `subagent_type: name`, `Skill(name)` and `$name`. */
const CALLS = new RegExp(
  [
    String.raw`(?<=^|[\s\x60(*"])\/(${NAME})(?![\w/:-]|\.\w)`,
    String.raw`(?<![\w/.:-])(${NAME})[\x60*]{0,3} ${KIND}\b`,
    String.raw`(?:\b[Ss]kill|\b(?:[Ss]ub-?)?[Aa]gent):? [\x60*]{1,3}(${NAME})[\x60*]`,
    String.raw`(?:subagent_type["']?\s*[:=]\s*|\bSkill\((?:skill[:=] ?)?)["']?(${NAME})(?![\w/:-])`,
    String.raw`\x60[$@]?([a-z]+(?:-[a-z\d]+)+)\x60`,
  ].join('|'),
  'gm',
);
const NOUNS = { skill: 'skill', command: 'command', subagent: 'subagent', rule: 'rule', instructions: 'file' };

/** Skills, slash commands and subagents that the project once had. */
export async function staleAgents(context: CheckContext, documents: Document[]): Promise<(Observation | undefined)[]> {
  const former = await formerAgentsOf(context);
  if (former.size === 0) return [];
  const past = await context.history.past();
  const mentions = documents.flatMap((document) => mentionsIn(document, (name) => former.has(name)));
  const found = [...groupBy(mentions, ({ name }) => name)].map(async ([name, uses]) => {
    const fate = await heirOfAgent(context, former.get(name) ?? []);
    if (!fate) return [];
    const { kind, removal, heir, isSure, mayLiveOn, evidence } = fate;
    const message = `the ${NOUNS[kind]} ${name} ${heir ? `is now ${heir}` : 'no longer exists'}`;
    const loss = {
      change: removal,
      message,
      evidence,
      heir,
      isHeirSure: isSure,
    };
    const isPlainWord = !/[-:_]/.test(name);
    const isCall = ({ form, document }: AgentMention): boolean =>
      (form !== 'name' || (kind !== 'command' && context.snapshot.paths.named(name).length === 0)) &&
      (!isPlainWord ||
        (isInside(document.path, classify(fate.path)?.home ?? '') && !/\/commands\/.+\//.test(fate.path)));
    // Only a rename proves that nobody has the old name from a plugin or their home folder.
    return Promise.all(
      uses.filter(isCall).map(async (use) => {
        const found = await judgeMention(past, use, {
          ...loss,
          mayBeForeign: !heir || use.form === 'name' || isPlainWord,
          doubt: !heir && (mayLiveOn || use.isSaidToBeInstalled) ? 'it may now be installed from elsewhere' : undefined,
        });
        return found && unlessInDoubt(found, () => whyElsewhere(context, use.document.markdown, use));
      }),
    );
  });
  return (await Promise.all(found)).flat();
}

interface AgentMention extends Mention {
  /** A `name` is in inline code, with nothing but its paragraph to say what it names. */
  form: 'call' | 'name';
  isSaidToBeInstalled: boolean;
}

function mentionsIn(document: Document, isFormer: (name: string) => boolean): AgentMention[] {
  const { file, blocks, inlinesOf } = document.markdown;
  return [...file.text.matchAll(CALLS)].flatMap((found): AgentMention[] => {
    const name = found.slice(1).find(Boolean) ?? '';
    if (!isFormer(name)) return [];
    const start = found.index + found[0].lastIndexOf(name);
    const block = blocks.find((one) => one.start <= start && start < one.end);
    if (!block || block.kind === 'comment') return [];
    const inline = inlinesOf(block).find((one) => one.start <= start && start < one.end);
    const code = inline?.kind === 'code' ? inline.content : undefined;
    const around = [block, block.lead, block.heading].map((one) => (one ? file.slice(one) : '')).join(' ');
    const isPlainWord = !/[-:_]/.test(name);
    const isRoute =
      found[1] !== undefined && /\b(?:GET|POST|PUT|DELETE|routes?|endpoints?|pages?|URL|https?)\b/.test(around);
    const isEnglish = found[2] !== undefined && isPlainWord && !code;
    if (
      isRoute ||
      /^\W* (?:package|crate|module|binary|branch)\b/.test(
        file.text.slice(start + name.length, start + name.length + 12),
      ) ||
      isEnglish ||
      inline?.kind === 'link' ||
      (found[5] !== undefined && !/skill|agent/i.test(around.replace(/`[^`]*`/g, '')))
    )
      return [];
    return [
      {
        document,
        name,
        start,
        end: start + name.length,
        block,
        code,
        form: found[5] === undefined ? 'call' : 'name',
        isSaidToBeInstalled: /\b(?:installed|shared|plugins?|global|user-level)\b/i.test(around),
      },
    ];
  });
}
