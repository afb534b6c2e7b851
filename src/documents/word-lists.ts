// Every list of natural-language words about claims is in this file. The keywords of a format stay with its reader.
// Before adding to a list, ask whether history or structure can decide. A list stays only while it changes a verdict.

/** For text in lower case: patterns that ignore case take twice as long to compile. */
const cue = (...alternatives: (RegExp | string)[]): RegExp =>
  new RegExp(alternatives.map((one) => (typeof one === 'string' ? one : one.source)).join('|'));

// The cues in a sentence, where code and paths are each one `§`.

const TAKEN =
  '(?:removed|deleted|dropped|retired|renamed|moved|replaced|superseded|folded|migrated|consolidated|eliminated|relocated)';

/** With `◆` in the claim's place. Only other references and one noun may follow it: after more words, the verb has another subject. */
export const GONE = cue(
  String.raw`◆(?:[\s,/)§]|\b(?:and|or)\b|\([^()]*\))*(?:[\w-]+ )??(?:(?:was|were|ha[sv]e? been) (?:[a-z]+ )?${TAKEN}|(?:is|are) (?:now )?(?:gone|removed|deleted|intentionally)(?! (?:by|when|after|on|at|automatically))|no longer exist|(?:does|do)(?: not|n['’]t) exist)|◆[\s|:(—–-]+(?:has )?${TAKEN}\b(?: to\b| by\b|(?! [a-z]{3}))`,
  String.raw`(?:\b(?:former(?:ly)?|previously|used to \w+|there (?:is|are) no|no longer \w+|(?<!\b(?:are|is|be|gets?) )(?:removed|deleted)|${TAKEN} from|replace[sd]|supersede[sd]|re-?create|was(?: in| at| called| named)?)(?:[\s,:(/§]|\b(?:and|or|the|an?|old|files?|legacy \w+|legacy|\w+-\w+)\b)*|~~)◆`,
);
export const PAST = cue(
  String.raw`\b(?:${TAKEN}|no longer|not exist|former(?:ly)?|originally|obsolete|deprecate[ds]|archived|incident|gone|historically|früher|damals|ehemals|vorher|autrefois|auparavant|anciennement|anteriormente|antiguamente|antigamente|precedentemente|entfernt)\b|n['’]t exist|eliminad|supprimé|удал|раньше|ранее|прежде|削除|删除|移除|原本|曾经|以前|之前|廃止|废弃|旧|かつて|当時|삭제|제거|이전`,
);
/** Weaker signs of the past, which count only in the claim's own sentence or table column. */
export const PAST_TENSE = cue(
  /\b(?:previous(?:ly)?|used to be|was|were|had|old|legacy|stale|extracted|ported|pre-(?!commit|push|merge|flight)\w+)\b/,
);
export const NEGATION = cue(/\b(?:no|not|never|nor|none|without|cannot|avoid|instead|rather than|\w+n['’]t)\b/);
/** Of a section that tells of its own time. */
export const DATED = cue(
  /\b20\d\d-\d\d-\d\d\b|\bas of\b|\bmigration complete|\bhistorical (?:notes|context|record|bugs)\b|^[# ]*(?:done|completed|change ?log|recent changes|history)\s*(?:¶|$)/,
);
export const OPTIONAL = cue(
  /\b(?:(?:if|when|whether|where|unless)\b[^|]{0,60}\b(?:exists?|present|available|found|missing|absent|has (?:one|an?)|there is)|optional(?:ly)?|no such|git-?ignored|untracked|not (?:committed|tracked|checked in|yet)|local[- ]only|(?:look|check) for|falls? back to|temporary|planned|future|proposed|todo|tbd|will (?:be|live))\b/,
);
/** A heading over what has not been made yet. */
export const PLANNED_SECTION = cue(/\b(?:ideas|not yet|planned|future (?:work|plans|\w+ments)|backlog|wish ?list)\b/);
/** For the sentence with `◆` in the claim's place. */
export const MADE = cue(
  /\b(?:(?:creat|generat|writ|sav|emit|produc|output|scaffold|append|download|clon|cop[yi]|stor|persist|dump|record)(?:e|es|ed|ing|s|ten)?\b[^|.◆]{0,50}|(?:add|make|new)(?: an?| the| new)*(?: \w+)?[\s:(]*)◆|◆[^.]{0,40}\b(?:generated|created|written|produced|downloaded)\b|◆[\s#(]*new\b/,
);
/** "Create", "such as" and "never", in languages that the other cues do not read. */
export const WISH = cue(
  /(?<![a-zà-ÿ])(?:erstell|erzeug|anleg|lege? |neue[nrs]? |beispiel|z\. ?b\.|nie(?:mals)? |nicht |keine?n? |cré[eé]|ajout|exemple|jamais|crea[r ]|añad|agreg|ejemplo|nunca|cri(?:e|ar) |adicion|exemplo|aggiung|esempio)/,
  /созда|добав|например|никогда|нельзя|新建|创建|創建|建立|新增|添加|生成|比如|不要|禁止|作成|追加|使わない|생성|추가|만들|예:|예를|금지/,
);
export const EXAMPLE = cue(
  /\b(?:e\.?g|examples?|for instance|such as|like|samples?|imagine|suppose|hypothetical|(?:pascal|camel|snake|kebab)[ -]?case|(?:recommended|suggested|typical) (?:\w+ )?(?:structure|layout))\b|\b(?:good|bad|wrong):|例/,
);
export const EXAMPLE_SECTION = cue(
  /\b(?:examples?|samples?|templates?|scenarios?|naming|(?:output|recommended|suggested|typical) (?:\w+ )?(?:format|director|artifact|structure|layout)\w*)\b/,
);
export const ELSEWHERE = cue(
  /\b(?:(?:downstream|sibling|external|another|other|separate|their|consumer['’]?s?|user['’]s|target|your|generated|host)(?: [\w§-]+)? (?:repo\w*|projects?|checkout|apps?|codebase|workspace|machine)|inside (?:the|an?) (?:\w+ )?(?:jar|wheel|archive|bundle)|upstream|(?:in|from|of) (?:the )?(?!this|the|our)[\w§-]+ repo(?:sitory)?)\b/,
);

// What leaves a safe fix to a person.

/** Where nothing in the sentence can be looked up, these say that it is about another tree: one that exists, or one that gets made. */
export const OTHER_TREE = cue(
  /\b(?:branch(?:es|e|s)?|zweig|rama|ramo|upstream|fork(?:ed|s)?|tarball|(?:production|prod|staging|remote|build|deploy(?:ment)?) (?:server|host|machine|box)|on (?:the )?(?:server|host|prod|production|staging)|in (?:the )?(?:container|image|vm))\b|\b(?:ander\w+|autre|otr[oa]|outr[oa]|altr[oa]) (?:repo|proje|proye|proget|dépôt|server|servi|serveur|m[aá]|rechner)|\b(?:dem|le|el|no|sul) (?:\w*server|serveur|servidor)|\b(?:im repo|dans le dépôt|en el repo|no reposit)|в репозитории|ветк|форк|на сервере|друго\S+ (?:репозитор|проект)|ブランチ|フォーク|上流|本番|サーバー?上|[別他]の?(?:リポジトリ|プロジェクト)|分支|上游|服务器上|(?:另一个|其他)(?:仓库|项目)|브랜치|업스트림|다른 (?:저장소|프로젝트)/,
  /\b(?:new(?:ly \w+)?|fresh|scaffolded|created|bootstrapped|neue\w?|erzeugte\w?|generierte\w?|nouveau|nuevo|novo|nuovo) (?:[\w§-]+ )?(?:proje[ck]ts?|projet|proyecto|projeto|progetto|apps?|repo(?:s|sitory)?)\b|\b(?:generator|scaffolder|scaffolding|cookiecutter) (?:\w+ )?(?:writes|creates|emits|copies|puts|produces)\b|\b(?:projet génér|proyecto generado|projeto gerado)|(?:нов|сгенерированн)\S+ проект|(?:新しい|新規|生成され[たる])プロジェクト|(?:新|生成的)项目|(?:새|생성된) 프로젝트/,
);
/** For the text around a package's name, with `◆` in its place: the package is where something lies. */
export const IN_PACKAGE =
  /(?:^|[\s(])(?:in|inside|within|of|im|dans|en|em|no|nel|в) (?:(?:the|dem|le|el) )?(?:\p{L}+ )?◆|◆(?:['’]s| (?:package|crate|gem|library) | ?(?:の|的|では|中|의))/iu;
/** Beside a name, these call it a project of its own. */
export const PROJECT_NOUN =
  /\b(?:repo(?:s|sitor\w+)?|package|crate|gem|library|pa[kq]u?ete?)\b|dépôt|репоз|リポジトリ|仓库|저장소/i;
/** An error or a stack trace. */
export const MESSAGE =
  /\b(?:\w*(?:error|exception)|fatal|panic|warn(?:ing)?|E[A-Z]{4,})(?: \w+|\[\w+\])?:|\bFAIL(?:ED)? |^\s*(?:at |File ")/i;

// Names of files and folders.

export const PLACEHOLDER = cue(
  String.raw`path/to|(?:^|[/_.-])(?:foo|bar|baz|qux|xxx+|yyy+|xyz|abc|nnn+|example|sample|something|some|whatever|your|my(?:app|command|module|package|project|service|feature|file|script|tool|test|lib)?|\w*name|path|module|file\d?|new|other|todo)(?=$|[/_.-])`,
  String.raw`(?:^|/)[a-z](?:\.\w+)?$|\[|yyyy|x\.y`,
);
export const CASED_PLACEHOLDER =
  /(?:^|\/)(?:[Mm]y|[Yy]our|Foo|Some|New|Example)[A-Z]|Name\b|XX|NN|(?:[\d_.-]|\bv)[NXYZ][_./-]|(?:^|\/)[A-Z][A-Z_]+\//;
export const TEMPLATE_FOLDER =
  /^[._]?(?:(?:[\w.-]+[-_.])?templates?|tm?pl|scaffolds?|boilerplates?|starters?|skeletons?|defaults|examples?|samples?)$|\{\{/i;
export const RECORD_FOLDER =
  /^[._]?(?:archive[ds]?|changelogs?|changesets?|release-notes|releases|plans?|adrs?|decisions|rfcs?|proposals|post-?mortems?|retros?|retrospectives|history|sessions|blog|deprecated|migrations?|issues|refactors|(?:code-)?reviews|reports|audits|stories|research|backups?|design-docs?|prds?|investigations|spikes|tickets|handoffs?|reflections|assessments|scratch(?:pads?)?)$|^\d{3,}[-_]/i;
export const RECORD_NAME =
  /^(?:change[-_]?log|changes|history|news|releases|release[-_]notes|migrat(?:ion|ing)|upgrad(?:e|ing)|roadmap|completed)\b|^adr[-_]?\d|(?:^|[-_])(?:(?:work)?plans?|decisions|tracker|roadmap|audit|log|todo|backlog|proposal|summary|report|survey|debt|migration|ideas|rfc|prd|retrospective|post-?mortem|findings|discoveries|progress|history)$/i;
export const PUT_AWAY =
  '(?:archived?|archives|legacy|deprecated|disabled|retired|old|attic|backups?|bak|orig|trash|obsolete|versioned[-_]docs)';
export const COMMON_NAMES = new Set(
  `__init__ agents app changelog claude config constants context data doc docs helper helpers index layout lib main
  manifest mod model models notes output package page plan readme report route routes schema script scripts server settings
  setup skill spec src state task tasks test tests todo type types util utils`.split(/\s+/),
);

/** Before a page: the sentence has it written, and does not send its reader there. */
export const WRITES = /\b(?:updat|edit|writ|add|append|generat|creat|modif|sav|record|log)\w*\b[^.]*$/i;

// Documents that tell of their own time.

export const RECORD_STATUS =
  /^\W*status\W+(?:\w+ )?(?:complete|done|implemented|shipped|approved|accepted|proposed|draft|planned|superseded|archived|historical|in progress)|\bhistorical (?:document|record|reference|note)|\bkept for histor/im;

// For single kinds of claim.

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

/** In a commit's subject or around a call: a skill that left the repository may now come from outside it. */
export const INSTALLED_ELSEWHERE =
  /duplicat|redundant|\b(?:installed|shared|plugins?|marketplace|global(?:ly)?|user[- ](?:level|scope)|upstream|personal|(?:separate|own) repo\w*)\b|~\//i;
/** What a hook says as it refuses a call, and what such a hook is called. */
export const REFUSAL =
  /\b(?:block|den(?:y|ied)|refus|reject|forbid|prohibit|guard|protect|prevent|enforce|gate\b|not (?:allowed|permitted)|must not|do not|never|cannot)|[🚫⛔❌]/iu;
/** A label that gives a version as the present one. */
export const CURRENT_LABEL = /\bcurrent\w*(?: \w+){1,3}$/i;
