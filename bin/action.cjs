require('../dist/action.cjs');
