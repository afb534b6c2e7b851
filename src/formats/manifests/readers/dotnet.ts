import type { ManifestReader } from '../manifest.ts';
import { first, jsonObjects, xmlValue } from './patterns.ts';

const PACKAGE = /<Package(?:Reference|Version)\s+Include="([^"]+)"(?:\s+Version="([^"]+)")?/g;

export const dotnet: ManifestReader = {
  files: /.+\.[cf]sproj|Directory\.\w+\.props|global\.json/,
  read(text, manifest, fileName) {
    if (fileName === 'global.json') {
      // The SDK's third number counts its own releases, and not those of .NET.
      return manifest.add('.net', 'pin', first(jsonObjects(text, 'sdk'), /"version"\s*:\s*"(\d+\.\d+)/));
    }
    manifest.version = xmlValue(text.replace(/<PackageReference[^<]*<Version>/g, ''), 'Version|VersionPrefix');
    for (const { 1: version } of xmlValue(text, 'TargetFrameworks?')?.matchAll(/net(\d+\.\d+)/g) ?? [])
      manifest.add('.net', 'pin', version);
    manifest.add('c#', 'pin', xmlValue(text, 'LangVersion'));
    manifest.addAll(text, PACKAGE, 'dependency');
  },
};
