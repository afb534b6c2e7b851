#!/bin/sh
# Makes the project that docs/guide.md walks through, in a new folder: sh docs/example.sh FOLDER
set -eu
mkdir "${1:?Name a new folder for the project.}"
cd "$1"
git init -q -b main
git config user.name Example
git config user.email example@example.com
git config commit.gpgSign false

# The dates are fixed, so that these commits have the ids that the guide shows.
commit() {
  git add -A
  GIT_AUTHOR_DATE="$1T12:00:00Z" GIT_COMMITTER_DATE="$1T12:00:00Z" git commit -q -m "$2"
}

mkdir src .claude

cat >CLAUDE.md <<'END'
# Shop

A small web shop. Run `npm test` before you commit.

## Code

- Logins are in `src/auth.js`.
- The cart is in `src/cart.js`.
- Print every amount with `formatPrice()`.

## Payments

A failed charge is retried 3 times. Refunds are not implemented yet.

## Order storage

Orders are kept by `src/storage.js`, in one shard for each day.

- A shard is a file of JSON lines, named for its day in UTC, which `shardFor()` picks.
- `appendOrder()` adds one line to the day's shard, and returns the offset of that line.
- The index maps each order's id to its shard and offset, and `rebuildIndex()` makes it from the shards.
- `compactShard()` rewrites a shard of an earlier day without its cancelled orders.
- A compacted shard has new offsets, so `compactShard()` ends by calling `rebuildIndex()`.
- `findOrder()` looks in the index first, and scans the newest shard if the id is not there.
- `exportMonth()` joins the shards of one month into the file that the accountants get.

Never edit a shard by hand.
END

cat >.claude/settings.json <<'END'
{
  "hooks": {
    "PostToolUse": [
      {
        "matcher": "edit|write",
        "hooks": [{ "type": "command", "command": "npm test" }]
      }
    ]
  }
}
END

echo '{ "name": "shop", "type": "module", "scripts": { "test": "node --test" } }' >package.json

cat >src/auth.js <<'END'
export function logIn(users, name) {
  return users.find((user) => user.name === name);
}
END

cat >src/cart.js <<'END'
export function totalOf(items) {
  return items.reduce((sum, item) => sum + item.cents, 0);
}
END

cat >src/money.js <<'END'
export function formatPrice(cents) {
  return (cents / 100).toFixed(2);
}
END

cat >src/payments.js <<'END'
const MAX_RETRIES = 3;

export function charge(bank, cents, retries = 0) {
  return bank.take(cents) || (retries < MAX_RETRIES && charge(bank, cents, retries + 1));
}
END

for name in shardFor appendOrder rebuildIndex compactShard findOrder exportMonth; do
  echo "export function $name() {}"
done >src/storage.js

commit 2026-01-05 'Open the shop'

mkdir src/identity
git mv src/auth.js src/identity/auth.js
commit 2026-02-09 'Move logins to identity'

git rm -q src/money.js
commit 2026-03-02 'Let the browser format prices'

cat >>src/payments.js <<'END'

export function refund(bank, cents) {
  return bank.give(cents);
}
END
commit 2026-04-13 'Add refunds'

# As in a clone, for `check --since origin/main`.
git update-ref refs/remotes/origin/main HEAD
