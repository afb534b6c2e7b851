import type { CheckContext } from '../../core/check.ts';
import { memo } from '../../core/memo.ts';
import { isInside } from '../../core/paths.ts';
import type { Document } from '../../documents/document.ts';
import { templateAround } from '../../documents/provenance.ts';
import { INSTALLED_ELSEWHERE } from '../../documents/word-lists.ts';
import { classify } from '../../formats/hosts/agent-files.ts';
import type { ClaimKind } from '../engine/claim.ts';
import { servedMovedOut } from '../engine/moved-out.ts';
import { type FormerAgent, formerAgentsOf, heirOfAgent } from '../symbols/agent-names.ts';
import { type Mention, mentionAt, speaksOfOwnCode } from '../symbols/mentions.ts';

const NAME = String.raw`[a-z][a-z\d]*(?:[-_:][a-z\d]+)*`;
const KIND = '(?:skill|(?:sub-?)?agent)';
/** `/name`, "the `name` skill", "skill `name`", `subagent_type: name`, `Skill(name)` and `$name`. */
const CALLS = new RegExp(
  [
    String.raw`\/(?<![^\s\x60(*"]\/)(${NAME})(?![\w/:-]|\.\w)`,
    String.raw`(?<![\w/.:-])(${NAME})[\x60*]{0,3} ${KIND}\b`,
    String.raw`(?<![\w-])(?:[Ss]kill|(?:[Ss]ub-?)?[Aa]gent):? [\x60*]{1,3}(${NAME})[\x60*]`,
    String.raw`(?:subagent_type["']?\s*[:=]\s*|\bSkill\((?:skill[:=] ?)?)["']?(${NAME})(?![\w/:-])`,
    String.raw`\x60[$@]?([a-z]+(?:-[a-z\d]+)+)\x60`,
  ].join('|'),
  'gm',
);

interface Call extends Mention {
  /** It is in inline code, with nothing but its paragraph to say what it names. */
  isBare: boolean;
  around: string;
  files: FormerAgent[];
}

const fateOf = memo((context: CheckContext) => memo((files: FormerAgent[]) => heirOfAgent(context, files)));

/** A skill, slash command or subagent that the project once had. */
export const agent: ClaimKind<Call> = {
  async extract(document, context) {
    const { standing } = document;
    const template = standing.is === 'portable' ? templateAround(document.path) : undefined;
    if (template === undefined && !(await speaksOfOwnCode(context))(document)) return [];
    const former = await formerAgentsOf(context)(template ?? '');
    return former.size > 0 ? callsIn(document, former) : [];
  },

  // Any other name may be a plugin's, so only those that are gone are extracted.
  holds: async () => false,

  async sources({ files }, context) {
    const fate = await fateOf(context)(files);
    return fate ? { brokenBy: fate.removal } : { paths: [] };
  },

  async describe({ name, files, isBare, around, document, block }, broke, context) {
    const fate = await fateOf(context)(files);
    if (!fate) return undefined;
    const { kind, path, heir, isSure, mayLiveOn, evidence } = fate;
    // A template's users bring agents of their own.
    if (!heir && document.standing.is === 'portable') return undefined;
    // Some hosts also take the bare name of a command in a folder.
    const isInFolder = heir?.endsWith(`:${name}`) === true;
    const isPlainWord = !/[-:_]/.test(name);
    if (isBare && (kind === 'command' || context.snapshot.paths.named(name).length > 0)) return undefined;
    if (isPlainWord && (!isInside(document.path, classify(path)?.home ?? '') || /\/commands\/.+\//.test(path)))
      return undefined;
    const isInstalled = mayLiveOn || INSTALLED_ELSEWHERE.test(around);
    const isBesideHeir =
      heir !== undefined &&
      !broke?.change.isJudged &&
      [`\`${heir}\``, `\`/${heir}\``].some((code) => document.markdown.file.slice(block).includes(code));
    return {
      message: `the ${kind} ${name} ${heir ? `is now ${heir}` : 'no longer exists'}`,
      evidence,
      repair:
        heir && /^[\w:.-]+$/.test(heir)
          ? { text: heir, basis: isSure ? 'verified' : 'likely', needsProof: true }
          : undefined,
      // Only a rename proves that nobody has the old name from a plugin or their home folder.
      isNeverError: !heir || isBare || isPlainWord || isInFolder,
      isAdvisory: !heir && (await servedMovedOut(context, path)),
      withoutProof: heir && !isBare && (!isPlainWord || isInFolder) ? 'warning' : 'info',
      doubt:
        (!heir && isInstalled ? 'it may now be installed from elsewhere' : undefined) ??
        (isBesideHeir ? 'the text gives the new name too, and may be comparing the two' : undefined),
    };
  },
};

function callsIn(document: Document, former: Map<string, FormerAgent[]>): Call[] {
  const { file, blocks, inlinesOf } = document.markdown;
  return blocks.flatMap((block) =>
    (block.kind === 'comment' ? [] : [...file.slice(block).matchAll(CALLS)]).flatMap((found): Call[] => {
      const name = found.slice(1).find(Boolean) ?? '';
      const files = former.get(name);
      if (!files) return [];
      const start = block.start + found.index + found[0].lastIndexOf(name);
      const inline = inlinesOf(block).find((one) => one.start <= start && start < one.end);
      const code = inline?.kind === 'code' ? inline.content : undefined;
      const around = [block, block.lead, block.heading].map((one) => (one ? file.slice(one) : '')).join(' ');
      const isBare = found[5] !== undefined;
      const isRoute = found[1] !== undefined && /\b(?:GET|POST|PUT|DELETE|URL|https?)\b/.test(around);
      const isEnglish = found[2] !== undefined && !/[-:_]/.test(name) && !code;
      const isUnexplained = isBare && !/skill|agent/i.test(around.replace(/`[^`]*`/g, ''));
      if (isRoute || isEnglish || isUnexplained || inline?.kind === 'link') return [];
      return [{ ...mentionAt(document, block, name, start, code), isBare, around, files }];
    }),
  );
}
