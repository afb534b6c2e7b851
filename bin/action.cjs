require('../dist/launch.cjs').launch('action');
