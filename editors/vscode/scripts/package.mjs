// Builds tots.vsix for this platform, with the tots program inside.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const program = process.platform === "win32" ? "tots.exe" : "tots";

function buildWithCargo() {
  const target = path.resolve(process.env.CARGO_TARGET_DIR ?? "../../target");
  const args = ["build", "--release", "--locked", "--bin", "tots", "--target-dir", target];
  execFileSync("cargo", args, { cwd: "../..", stdio: "inherit" });
  return path.join(target, "release", program);
}

// npm runs scripts in the package's folder, but a relative path means the folder where it was typed.
const source = process.env.TOTS_BIN
  ? path.resolve(process.env.INIT_CWD ?? ".", process.env.TOTS_BIN)
  : buildWithCargo();
const bundled = path.join("bin", program);
rmSync("bin", { recursive: true, force: true });
mkdirSync("bin");
copyFileSync(source, bundled);
chmodSync(bundled, 0o755);

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  // It runs in the Node that VS Code brings, which is this one in VS Code 1.91.
  target: "node20",
  external: ["vscode"],
});

// The package holds the program, with its data, and the libraries that were bundled.
for (const file of ["LICENSE", "NOTICE.md"]) copyFileSync(path.join("../..", file), file);
const libraries = new Set(
  Object.keys(metafile.inputs).flatMap((input) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []),
);
const licences = [...libraries].map((folder) => {
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|third.?party)/i.test(file));
  const texts = files.map((file) => readFileSync(path.join(folder, file), "utf8"));
  return [`==== ${path.basename(folder)}`, ...texts].join("\n\n");
});
writeFileSync("dist/NPM-LICENSES.txt", licences.join("\n"));

await createVSIX({
  packagePath: "tots.vsix",
  target: `${process.platform}-${process.arch}`,
  dependencies: false,
  allowMissingRepository: true,
});
