import type { Check } from '../../core/check.ts';
import { judgeKind } from '../engine/judge.ts';
import { outcomeOfKinds } from '../engine/outcome.ts';
import { copiedVersion } from '../kinds/copied-version.ts';
import { ownVersion } from '../kinds/own-version.ts';
import { version } from '../kinds/version.ts';

export const staleVersion: Check = {
  id: 'stale-version',
  category: 'documentation',
  summary: 'The instructions state a version that the project contradicts.',
  explanation: `Compares statements such as "Node.js 18+", "Laravel 10" and "PHP 8.2, 8.3" with the manifests of npm, Python, Go, Rust, Composer, Ruby, Maven, Gradle, .NET, Swift, Dart, Elixir, Zig, CMake and Terraform, with toolchain files such as \`.tool-versions\`, and with the images of Dockerfiles and Compose. In a workspace, any package that agrees is enough. A stated minimum is wrong only if the project refuses it. An entry in a code block counts if a manifest had the very same requirement while it stood there.

The project's own version counts where it follows the project's name or a label ("Current version: 1.2.0"), is in the name of a built file (\`app-1.2.0.jar\`), or stands on a line that held the version before it. In a comment, it counts only in that last way. "Added in 1.2.0" and an account of an upgrade stay true, and are passed over.

- **error**: the release differs, and the line has not been edited since the commit that moved the project on.
- **warning**: the line was edited since, or the version never held and stands at the start of its item or paragraph. Or what differs is a minor version, a pinned toolchain, an image, one version of a list, or the project's own version.
- **info**: only a dependency's patch version differs, or the text may be an example, tell of the past, or give the version of another package or of what something else needs. So is a version within a sentence that never held.

The fix, for review, writes the manifest's version. A list of versions has none.`,
  needs: [],

  find: (context) =>
    outcomeOfKinds(context, [
      judgeKind(context, version),
      judgeKind(context, ownVersion),
      judgeKind(context, copiedVersion),
    ]),
};
