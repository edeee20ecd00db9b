import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

await test("the package carries the licences and notices of what is in it", () => {
  // A zip file holds its entries' names uncompressed.
  const archive = readFileSync("tots.vsix");
  for (const name of ["LICENSE.txt", "NOTICE.md", "dist/NPM-LICENSES.txt"]) {
    assert.ok(archive.includes(`extension/${name}`), name);
  }
  assert.match(readFileSync("dist/NPM-LICENSES.txt", "utf8"), /==== vscode-languageclient\s+Copyright/);
});
