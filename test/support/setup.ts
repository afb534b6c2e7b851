// Tests that call the engine in process are a door too.

import { connectFeatures } from '../../src/doors/extensions.ts';

connectFeatures();
