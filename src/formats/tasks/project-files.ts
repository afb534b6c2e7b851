/** A command that works only with a file of the project. */
export interface ProjectFile {
  /** Every such command has this word. */
  word: string;
  /** Matches the words that need the file, at the start of a command. */
  command: RegExp;
  /** Any one of these will do. */
  names: string[];
  /** Such a file in another folder is of no use. */
  isAtRoot?: boolean;
  /** The command runs without the file, but is the wrong one once the project has one of these in its place. */
  rivals?: string[];
}

const NODE_LOCKS = ['package-lock.json', 'yarn.lock', 'pnpm-lock.yaml', 'bun.lock', 'bun.lockb'];
const yaml = (...stems: string[]): string[] => stems.flatMap((stem) => [`${stem}.yml`, `${stem}.yaml`]);

// biome-ignore format: it is a table
export const PROJECT_FILES: ProjectFile[] = [
  { word: 'submodule', command: /^git submodule (?:update|init|sync|foreach)\b/, names: ['.gitmodules'], isAtRoot: true },
  { word: 'pre-commit', command: /^pre-commit (?:install|run|autoupdate)\b(?!.* (?:-c|--config))/, names: yaml('.pre-commit-config'), isAtRoot: true },
  { word: 'lefthook', command: /^lefthook (?:install|run)\b/, names: [...yaml('lefthook', '.lefthook'), 'lefthook.toml', 'lefthook.json'] },
  { word: 'compose', command: /^docker[ -]compose (?:up|build|run)\b/, names: yaml('compose', 'docker-compose') },
  { word: 'nix', command: /^nix (?:develop|build|flake check)(?=$| -| \.)/, names: ['flake.nix'] },
  { word: 'vagrant', command: /^vagrant (?:up|ssh)\b/, names: ['Vagrantfile'] },
  { word: 'bundle', command: /^bundle install\b/, names: ['Gemfile', 'gems.rb'] },
  { word: 'pipenv', command: /^pipenv (?:install|sync|shell)\b/, names: ['Pipfile'] },
  { word: 'cargo', command: /^cargo (?:build|test|run|check|clippy)\b/, names: ['Cargo.toml'] },
  { word: 'go ', command: /^go (?:build|test|vet|mod tidy)\b/, names: ['go.mod'] },
  { word: 'mvn', command: /^mvn (?:clean|compile|test|package|verify|install)\b/, names: ['pom.xml'] },
  { word: 'npm ci', command: /^npm ci\b/, names: ['package-lock.json', 'npm-shrinkwrap.json'] },
  { word: 'npm install', command: /^npm install$/, names: ['package-lock.json'], rivals: NODE_LOCKS },
  { word: 'yarn', command: /^yarn install\b/, names: ['yarn.lock'], rivals: NODE_LOCKS },
  { word: 'pnpm', command: /^pnpm install(?=$| --(?!global))/, names: ['pnpm-lock.yaml'], rivals: NODE_LOCKS },
  { word: 'bun ', command: /^bun install(?=$| --(?!global))/, names: ['bun.lock', 'bun.lockb'], rivals: NODE_LOCKS },
  { word: 'poetry', command: /^poetry (?:install|shell)\b/, names: ['poetry.lock'], rivals: ['uv.lock', 'pdm.lock'] },
];
