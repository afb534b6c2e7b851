import type { Check } from '../../../core/check.ts';

export const layerViolation: Check = {
  id: 'layer-violation',
  category: 'fitness',
  summary: 'An import crosses the declared layers the wrong way.',
  explanation: `\`layers\` in \`harness-gc.json\` lists the layers from the top down. A layer may import those below it, or those that its \`mayImport\` names. Tests, and files in no layer, are free.

- **error**: any other import, of types too.
- **warning**: a layer matches no file.

After \`harness-gc trust\`, the rules of the project's own dependency-cruiser count as well, with their severities. There is no fix.`,
  needs: [],

  async find(context) {
    const { layerOutcome } = await import('../fitness/layers.ts');
    return layerOutcome(context);
  },
};
