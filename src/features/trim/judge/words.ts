// The words by which `trim` tells a rule from a description, in English, Chinese and Japanese. Structure decides first.
// A word here can only keep text in place, but for `OCCASION` and `DESCRIBES`.

/** A line break parts two words, as `|` does. */
const any = (english: string, others: string): RegExp =>
  new RegExp(`\\b(?:${english})\\b|${others}`.replace(/\n */g, '|'), 'i');

// Headings.

/** What is below it holds for all work. */
export const RULES = any(
  `rules?|conventions?|style|guidelines?|guidance|standards?|principles?|philosophy|polic(?:y|ies)|practices
  constraints?|invariants?|non-negotiables?|guardrails?|boundaries|discipline|etiquette|expectations
  requirements|preferences|instructions|mandatory|required|critical|important|must|never|always|do not
  don['’]?ts?|forbidden|prohibited|ban(?:s|ned)?|test(?:ing)? (?:strategy|approach)
  anti-?patterns?|pitfalls|gotchas|mistakes|checklists?|definition of done
  before|quality|naming|commits?|commit(?:ting|s)|pull requests?|PRs?|branch(?:es|ing)|contributing|safety
  (?:git|dev|development|task|work|working|agent|coding|review) (?:workflow|process|agreements?)
  communication|tone|TDD|verif(?:y|ying|ication)
  (?:out of|in|repo|repository|project) scope|non-goals?|what belongs`,
  String.raw`^\W*(?:workflow|git|security|language|scope)\W*$|规范|規範|规则|規則|约定|約定|约束|約束|原则|原則|准则|守则
  要求|必须|必須|必读|禁止|严禁|注意|重要|风格|風格|红线|铁律|提交|分支|测试策略|測試策略|工作流|开发流程|清单|規約|ルール
  方針|指針|制約|ガイドライン|スタイル|命名|コミット|ブランチ|ワークフロー|開発フロー|チェックリスト|品質`,
);
/** The project's everyday commands. */
export const COMMANDS = any(
  String.raw`(?:common|essential|key|core|main|basic|useful|dev|development|build|test|testing|quick)(?: \w+)? commands
  quick ?(?:start|reference)`,
  String.raw`^[\W\d]*(?:commands|命令|コマンド)\W*$|(?:常用|开发|開發)命令|(?:開発|よく使う|主要|基本)コマンド`,
);
/** What is below it says how to test, build or lint. */
export const CHECKING = any('tests?|testing|build(?:ing)?|lint(?:ing)?', '测试|測試|构建|テスト|ビルド');
/** A task that comes up now and then. Its steps are no standing rules. */
export const OCCASION = any(
  `releas(?:es?|ing)|publishing|deploy(?:ing|ments?)?|debug(?:ging)?|troubleshoot(?:ing)?
  common (?:issues|problems|errors|tasks)|FAQ|adding|add an?|creating an?|how to (?:add|create)|upgrading
  migrating|install(?:ing|ation)|set(?:ting )?up|prerequisites|benchmark(?:s|ing)?|profiling`,
  `发布|發布|發佈|部署|调试|除錯|排查|排错|故障排除|常见问题|常見問題|新增|添加|安装|安裝|升级|リリース
  デプロイ|デバッグ|トラブル|追加|セットアップ|インストール|環境構築`,
);
/** How the project is built, whatever heading it stands under. */
export const DESCRIBES = any(
  `architecture|structure|layout|reference|internals|schemas?|endpoints|change ?log|history|roadmap`,
  `架构|架構|结构|結構|アーキテクチャ|構成|構造`,
);
/** What the project is. */
export const OVERVIEW = any(
  `overview|about|purpose|introduction|what (?:is|this)|project (?:context|summary|description|identity)
  stack`,
  `概述|概览|概覽|简介|簡介|定位|技术栈|技術棧|概要|技術スタック`,
);

// Sentences, where each piece of code is one `§`.

/** It binds the reader, wherever it stands in a sentence. */
export const BINDS = any(
  `must|should(?:n['’]t)?|shall
  (?:you|we) (?:need|have to|can(?:not|['’]t)|never|always|do not|don['’]t|prefer|use)|needs? to be
  ha(?:s|ve) to|make sure|be sure
  (?:is|are) (?:required|mandatory|forbidden|prohibited|banned|not allowed|preferred)|mandatory|please
  (?:changes?|features?|PRs?) (?:requires?|needs?)
  out of scope|off.limits|belongs? (?:in|here|elsewhere)`,
  String.raw`必须|必須|务必|務必|禁止|严禁|嚴禁|不得|不要|不准|不允许|切勿|请勿|請勿|不应|应该|應該|应当|一律|始终
  统一(?:使用|用|走)|[优優]先(?![级級度顺順])|不用|[应應]使用|避免|确保|確保|记得|请(?!求)|請(?!求)|[,，;；。]别|必ず|厳禁|べき
  ください|下さい|(?:[るうくすむぶつぐ]|ない)こと(?:[。）)\s]|$)|してはいけ|てはなら|なければなら
  (?:しない|わない|書かない)(?:[。）)]|$)|避け|統一`,
);
export const SHOUTED =
  /\b(?:MUST|NEVER|ALWAYS|(?:DO|[Dd]o) NOT|DON['’]T|IMPORTANT|CRITICAL|REQUIRED|MANDATORY|WRONG|BAD)\b|\*\*(?:Important|Critical|Warning|Rule)\b/;
/** A ban holds before the task that it is filed under has come up. */
export const BANS = any(
  `never|not|don['’]t|forbidden|prohibited|banned`,
  `禁|不得|不要|不准|不允许|勿|ない|いけ|なら[なず]`,
);
/** It forbids or demands, where it opens a sentence or a clause. */
export const COMMANDING =
  /^(?:(?:but|and|so|then) )?(?:never|always|do not|don['’]t|avoid|prefer|ensure|remember)\b(?! \w+(?:[^s\W]s|ed)\b)/i;
/** A sentence that opens with one of these tells the reader what to do. */
export const IMPERATIVE =
  /^(?:(?:also|only|just|first|then|instead) )?(?:use|run|re-?run|keep|add|put|place|write|read|follow|update|check|verify|ask|treat|make|create|include|call|pass|set|wrap|import|define|declare|document|test|commit|push|leave|stop|start|remove|delete|edit|fix|favou?r|reuse|name|mock|regenerate|rebuild|confirm|consult|look|search|report|stick|throw|raise|return|log|match|mark|register|validate|preserve|respect|consider|invoke|skip|omit|choose|default to|go through|reach for|no)(?= [^\s|:—–-])(?! (?:is|are|files?|cases?|suites?|of)\b| \w+:)/i;
/** What every session does. A rule about it has no file or subject that could call it up. */
export const EVERY_SESSION = any(
  String.raw`commit(?:s|ting|ted)?|push(?:ing|ed)?|pull requests?|PRs?|branch(?:es|ing)?|rebase
  (?:every|each|any|all) (?:new )?(?:task|change|session|edit|feature|code|work)s?
  (?:before|after|when) (?:you )?(?:finish|start|complet|submit|mak|merg|done)\w*
  (?:ask|tell|unless|asked by|with) the user|user (?:asks|explicitly)|secrets?|credentials|destructive`,
  `提交|推送|分支|每次|任何(?:修改|改动|变更)|所有(?:修改|改动|变更|代码)|完成后|(?:修改|改动)后|密钥
  コミット|プッシュ|ブランチ|毎回|作業|完了[前後時]|変更後`,
);
/** It speaks to the agent, or of those whom it works for. */
export const CONDUCT = /\b(?:your?|yourself|the (?:user|human|maintainers?|reviewers?))\b|你|您|あなた/gi;
/** It speaks of what stands just before it. */
export const POINTS_UP = /\babove\b|上面|上述|上記/i;
/** It goes on from the paragraph before it. */
export const GOES_ON =
  /^\W*(?:th(?:is|ese|at)|it|otherwise|or|instead|exceptions?|why|reason|rationale|for example)\b|^\W*(?:这|這|否则|例外|原因|これ|この|ただし|理由)/i;

const ENGLISH = /\b(?:the|and|of|to|is|for|with|in|use)\b/gi;

export type Language = 'en' | 'zh' | 'zh-Hant' | 'ja';

/** Undefined for a language whose rules we cannot tell from its descriptions. */
export function languageOf(prose: string): Language | undefined {
  const count = (pattern: RegExp): number => prose.match(pattern)?.length ?? 0;
  const [han, kana, words] = [count(/\p{sc=Han}/gu), count(/[\u3041-\u30fa]/g), count(/[^\P{L}\u3041-\u9fff]+/gu)];
  if (han + kana > words / 2) {
    if (kana > han / 4) return 'ja';
    return count(/[這個們為與時後開發數檔]/g) > count(/[这个们为与时后开发数档]/g) ? 'zh-Hant' : 'zh';
  }
  return count(/\b(?:the|and|with|for|from)\b/gi) * 40 >= words && count(ENGLISH) * 20 >= words ? 'en' : undefined;
}
