export const JSON_PAIR = /"([^"]+)"\s*:\s*"([^"]+)"/g;
export const TOML_PAIR = /^([\w-]+)(?:\.\w+)? *= *(?:(?:\{[^}\n]*?version *= *)?"([^"\n]+)")?/gm;

/** The first group of the first match. */
export function first(text: string, pattern: RegExp): string | undefined {
  return pattern.exec(text)?.[1];
}

/** The objects under the keys that match. Each ends at its first closing brace. */
export function jsonObjects(text: string, keys: string): string {
  return (text.match(new RegExp(String.raw`"(?:${keys})"\s*:\s*\{[^}]*`, 'g')) ?? []).join('\n');
}

/** The string under a key of the outermost object. */
export function jsonValue(text: string, key: string): string | undefined {
  let depth = 0;
  for (const { 0: token, 1: name, 2: value } of text.matchAll(/"([^"\n]*)"(?:\s*:\s*"((?:[^"\\\n]|\\.)*)")?|[{}]/g)) {
    if (depth === 1 && name === key && value !== undefined) return value;
    depth += Number(token === '{') - Number(token === '}');
  }
  return undefined;
}

/** The bodies of the tables whose names match. */
export function tomlTables(text: string, names: string): string {
  const tables = text.matchAll(new RegExp(String.raw`^\[(?:${names})\].*\n((?:(?!\[).*\n?)*)`, 'gm'));
  return [...tables].map((table) => table[1]).join('\n');
}

export function tomlValue(text: string, key: string): string | undefined {
  return first(text, new RegExp(`^${key} *= *["']([^"'\n]+)`, 'm'));
}

/** What is indented under the top-level keys that match. */
export function yamlSections(text: string, keys: string): string {
  return (text.match(new RegExp(String.raw`^(?:${keys}):\n(?:(?:[ \t#].*)?\n)*`, 'gm')) ?? []).join('\n');
}

export function xmlValue(text: string, tags: string): string | undefined {
  return first(text, new RegExp(`<(?:${tags})>([^<]*)<`))?.trim();
}

/** The `~> 7.1` of Ruby, Elixir and Terraform is Python's `~= 7.1`. */
export function withPlainOperators(requirement: string): string {
  return requirement.replaceAll('~>', '~=').replaceAll(' or ', ' || ').replace(/["']/g, '');
}
