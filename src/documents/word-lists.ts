// Every list of words about claims is in this file. Before adding to one, ask whether history or structure can decide.

/** For text in lower case: patterns that ignore case take twice as long to compile. */
const cue = (...alternatives: (RegExp | string)[]): RegExp =>
  new RegExp(alternatives.map((one) => (typeof one === 'string' ? one : one.source)).join('|'));

const TAKEN =
  '(?:removed|deleted|dropped|retired|renamed|moved|replaced|superseded|merged|split|folded|migrated|consolidated|eliminated|relocated)';
/** Other references of the same list, and a noun. After more words, the verb has another subject. */
const THEN = /^(?:[\s,/)]|§|\band\b|\bor\b|\([^()]*\))*(?:[\w-]+ )??/.source;
const RIGHT_BEFORE =
  /(?:[\s,:(/]|§|\b(?:and|or|the|an?|old|legacy|files?|folder|directory|script|module|command|target)\b)*$/.source;

export const GONE_AFTER = cue(
  `${THEN}(?:(?:was|were|ha[sv]e? been|had been|got) (?:[a-z]+ )?${TAKEN}|(?:has |have )?moved to|became)`,
  `${THEN}(?:is|are) (?:now |long )?(?:gone|removed|deleted|retired|no more)(?! (?:by|when|after|on|at|automatically))`,
  `${THEN}(?:no longer (?:exists?|there|present|available|in)|(?:does|do)(?: not|n['’]t) exist|never existed)`,
  `${THEN}(?:is|are) (?:intentionally|deliberately) (?:empty|absent|missing)`,
  /^[\s|:(—–-]+(?:now |since )?(?:removed|deleted|gone|retired)\b(?! [a-z]{3})/,
  /^ ?\| ?(?:(?:moved|renamed) to|replaced (?:by|with)) §/,
);
export const GONE_BEFORE = cue(
  `\\b(?:former(?:ly)?(?: [a-z]+)?|previously(?: [a-z]+){0,2}|used to (?:be|live|have|sit|use|run)(?: [a-z]+)?)${RIGHT_BEFORE}`,
  `\\b(?:there (?:is|are) no|no more|no longer (?:have|has|uses?|ships?)|(?<!\\b(?:are|is|be|gets?) )(?:removed|deleted))${RIGHT_BEFORE}`,
  `\\b(?:${TAKEN} (?:from|out of)|replace[sd]|supersede[sd]|absorb(?:s|ed)|was(?: in| at| called| named)?)${RIGHT_BEFORE}`,
  `\\b(?:replace|supersede)[sd] (?:the|an?) (?:(?:old|legacy|former) [a-z]+|[a-z]+-[a-z]+)${RIGHT_BEFORE}`,
  /^#+ (?:\w+: )?no $/,
  `\\b(?:not|n['’]t|never) (?:re-?create|re-?add|look for|bring back)${RIGHT_BEFORE}`,
  /~~$/,
);
/** What comes after one of these is the successor, whatever the sentence says of its predecessor. */
export const SUCCESSOR = cue(
  `(?:\\b(?:now(?: [a-z]+){0,2}|${TAKEN} (?:in)?to|(?:replaced|superseded) (?:by|with)|in favou?r of)|→|->)[\\s(:]*$`,
);
export const PAST_TOPIC = cue(
  `\\b(?:${TAKEN.replace(/merged\|split\|/, '')}|no longer|once (?:had|held|carried|lived)|former(?:ly)?|originally|obsolete|deprecate[ds]|archived|incident|gone|historical(?:ly)?)\\b`,
  /削除|删除|移除|原本|曾经|以前|廃止|废弃|旧|삭제|제거|eliminad|supprimé|entfernt|удал/,
);
export const GONE_SECTION = cue(/^[# ]*(?:removed|deleted)(?: (?:files|paths|modules|scripts|commands))?\W*$/);
export const PAST_TENSE = cue(
  /\b(?:previous(?:ly)?|used to be|was|were|had|old|legacy|stale|extracted|ported|pre-(?!commit|push|merge|flight)\w+)\b/,
  /§ (?:held|carried) (?:an? )?§|\bolder (?:idiom|way|pattern|approach)/,
);
export const NEGATED_BEFORE = cue(
  /\b(?:no|not|never|\w+n['’]t|instead|rather than|avoid|without|nor)\b(?:[^|,:—)]{0,40}|[\s,§:—]*(?:or|and)?[\s§]*)$/,
);
/** Whoever is told to leave a file alone is told that it is there. */
export const HANDS_OFF = cue(/\b(?:not|never|\w+n['’]t) (?:modify|touch)(?:[\s,§]|\bor\b|\band\b)*$/);
export const NEGATED_AFTER = cue(/^[\s,]*(?:\w+ ){0,2}(?:not|never|\w+n['’]t)\b/, /^\s*(?:→|->|=>)\s*§/);
export const BAD_EXAMPLE = cue(
  /❌|✗|✘|🚫|\b(?:bad|wrong|incorrect|anti-?patterns?|forbidden|avoid|don['’]t|never)\b|\bbefore:/,
);
export const PAST_SECTION = cue(
  /\b(?:history|historical (?:notes|context|record|bugs)|change ?log|recent changes|migration from|removed|deprecated|legacy|lessons|incidents?|retired|completed)\b|\b20\d\d-\d\d/,
);
export const DATED = cue(
  /\b20\d\d-\d\d-\d\d\b|\bas of\b|\bmigration complete|\b(?:recent|previous) achievements\b|\bhistorical (?:notes|context|record|bugs)\b|^[# ]*(?:done|completed|change ?log|history)\s*(?:¶|$)/,
);
export const DATED_BEFORE = cue(/\b20\d\d-\d\d-\d\d,? (?:in|on|at|with)[\s(]*$/);
export const OPTIONAL = cue(
  /\b(?:if|when|whether|where|unless)\b[^|]{0,60}\b(?:exists?|present|found|missing|absent|has (?:one|an?)|there is)\b|\bif available/,
  /\b(?:optional(?:ly)?|may not exist|no such (?:file|folder|directory)|git-?ignored|untracked|not (?:committed|tracked|checked in)|local[- ]only|outside (?:of )?(?:git|version control))\b/,
  /\b(?:look for|check for|falls? back to|is an? (?:\w+ )?fallback|temporary|already present|planned|future|proposed|not yet|todo|tbd|will (?:be|live))\b/,
);
export const MAKES = cue(
  /\b(?:creat|generat|writ|sav|emit|produc|output|scaffold|append|download|clon|cop[yi]|stor|persist|dump|record)(?:e|es|ed|ing|s|ten)?\b[^|.]{0,50}$/,
  /\b(?:add|make|new)(?: an?| the| new)*(?: \w+)?[\s:(]*$/,
);
export const IS_MADE = cue(
  /^[^.]{0,40}\b(?:(?:auto-?)?generated|created|written|produced|downloaded|build (?:output|artifacts?))\b|^[\s#(]*new\b/,
);
export const EXAMPLE = cue(
  /\be\.?g\b|\b(?:examples?|for instance|such as|like|sample|(?:recommended|suggested|typical) (?:\w+ )?(?:structure|layout)|imagine|suppose|hypothetical)\b|例/,
);
/** A rule for names shows some, and they need not be those of any file. */
export const NAMING = cue(
  /\b(?:pascal|camel|snake|kebab)[ -]?case\b|^\W*name (?:(?:\w+ ){0,2}files\b|by\b)/,
  /\bfollows? [^:,]{0,30}\bconventions?§?:|^\W*(?:good|ok): $/,
);
export const INSTANCE = cue(
  /\b(?:specific|single|one|particular|individual) (?:\w+ )?(?:test|file|spec|module|package|director|folder)/,
);
export const EXAMPLE_SECTION = cue(
  /\b(?:examples?|samples?|templates?|output (?:format|director|artifact|structure|layout)\w*|scenarios?|naming)\b/,
  /\b(?:recommended|suggested|typical) (?:\w+ )?(?:structure|layout)\b/,
);
export const ELSEWHERE = cue(
  /\b(?:downstream|sibling|external|another|other|separate|their|consumer['’]?s?|user['’]s|target|your|generated|host)(?: [\w§-]+)? (?:repo\w*|projects?|checkout|apps?|codebase|workspace|machine)\b/,
  /\binside (?:the|an?) (?:\w+ )?(?:jar|wheel|archive|bundle)\b|\brelative to (?:the )?(?:cwd|working dir)/,
  /\bupstream\b|\b(?:in|from|of) (?:the )?(?!this|the|our)[\w§-]+ repo(?:sitory)?\b|(?<!\b(?:this|the) )\brepo['’]s\b/,
);

export const LABELLED_ELSEWHERE = cue(/\((?:separate|external|another|sibling) repo/);

export const PLACEHOLDER = cue(
  String.raw`path/to|(?:^|[/_.-])(?:foo|bar|baz|qux|xxx+|yyy+|xyz|abc|nnn+|example|sample|something|some|whatever|your|my(?:app|command|module|package|project|service|feature|file|script|tool|test|lib)?|\w*name|path|module|file\d?|new|other|todo)(?=$|[/_.-])`,
  String.raw`(?:^|/)[a-z](?:\.\w+)?$|\[|yyyy|x\.y`,
);

/** In the heading or the lead of a list that picks some members. */
export const SELECTION = cue(/\b(?:key|important|notable|related|common|examples?|such as|start here)\b/);

/** Stands beside the title of a section that the text points to. History decides whether a title is there. */
export const SECTION_WORD =
  /§+|(?<!\p{Script=Latin})(?:[Ss]e[ck](?:tion|ción|ção)|[Ss]eção|[Ss]ezione|Abschnitt|above|below|[Рр]аздел\p{L}*)(?!\p{Script=Latin})|一?[节節]|章[节節]?|セクション|섹션/gu;
/** Before a version, these make it a point in time. "Since React 18" was true when written, and stays so. */
export const POINT_IN_TIME =
  /\b(?:in|since|from|before|after|until|to|than|like|unlike|under|for|vs|versus|against|pre|not|only|if|when|of|over|but|by|(?<!(?:built|runs|based) )on|installs|added|introduced|fixed|new)\W*$/i;
/** A sentence that tells of a change names the old version or tool on purpose. */
export const CHANGE = /\b(?:upgrad|migrat|bump|replac|switch(?:ed|ing)|EOL\b)/i;
/** What may follow a version that is in use. "Python 3.9+ syntax" and "React 18 added" say something else. */
export const AFTER_VERSION =
  /^ (?:with|and|via|using|installed|required|is (?:required|the minimum|needed)|minimum|compatibility|app|application|project|monorepo|frontend|backend|for)/;
/** What the project is made of, or needs. */
export const STACK =
  /requir|need|prerequisite|install|stack|language|runtime|framework|minimum|version|depend|toolchain|built|written|target|\buses\b|must|(?:back|front)-?end|\b(?:server|client|api|cli|web|ui|app|sdk|core|service)\W*$/i;
export const AT_LEAST = /\b(?:minimum|at least|MSRV|(?:or|and) (?:later|higher|newer|above|up))\b/i;
