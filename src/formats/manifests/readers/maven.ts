import type { ManifestReader } from '../manifest.ts';
import { xmlValue } from './patterns.ts';

export const maven: ManifestReader = {
  files: /pom\.xml/,
  read(source, manifest) {
    const text = source.replace(/<!--(?:(?!<!--)[\s\S])*?-->/g, '');
    const properties = new Map([...text.matchAll(/<([\w.-]+)>([^<$]+)</g)].map(({ 1: key, 2: value }) => [key, value]));
    const resolved = (value: string | undefined): string | undefined =>
      value?.replace(/\$\{([\w.-]+)\}/g, (_, key: string) => properties.get(key) ?? '');

    const [head = ''] = text
      .replace(/<parent>(?:(?!<parent>)[\s\S])*?<\/parent>/, '')
      .split(/<(?:dependenc|build|profiles)/, 1);
    manifest.name = xmlValue(head, 'artifactId');
    manifest.version = resolved(xmlValue(head, 'version'));
    const java = xmlValue(text, String.raw`java\.version|maven\.compiler\.(?:release|source)|release`);
    manifest.add('java', 'minimum', resolved(java)?.replace(/^1\./, ''), '>=');
    manifest.add('kotlin', 'pin', properties.get('kotlin.version'));
    for (const entry of text.split(/<(?:dependency|parent|plugin)>/).slice(1)) {
      const [own = ''] = entry.split(/<\/(?:dependency|parent|plugin)>|<exclusions>|<configuration>/, 1);
      const name = `${xmlValue(own, 'groupId') ?? ''}:${xmlValue(own, 'artifactId') ?? ''}`;
      manifest.add(name, 'dependency', resolved(xmlValue(own, 'version')) ?? '');
    }
  },
};
