// What the builds of the package and of the released Action have in common.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

/** esbuild's options for a build that takes in the packages for which `isBundled` holds, and imports the rest. */
export function bundling(isBundled) {
  const choose = ({ path, kind }) => {
    const name = /^(?:@[^/]+\/)?[^/]+/.exec(path)[0];
    const isLeftOut = path.startsWith("#") ? path !== "#web-assets" : !isBundled(name);
    return kind !== "entry-point" && isLeftOut ? { external: true } : undefined;
  };
  return {
    bundle: true,
    platform: "node",
    target: "node20",
    // Some packages' CommonJS builds hide their imports from a bundler.
    mainFields: ["module", "main"],
    minifyWhitespace: true,
    lineLimit: 200,
    metafile: true,
    logLevel: "warning",
    plugins: [{ name: "choose-packages", setup: (bundler) => bundler.onResolve({ filter: /^[^./]/ }, choose) }],
  };
}

/** The options for entries that are ES modules and share their code. */
export const MODULES = {
  splitting: true,
  format: "esm",
  // Some bundled packages are CommonJS.
  banner: {
    js: 'import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);',
  },
};

/** Writes the licences of the packages that went into these builds. */
export function writeLicences(results, file) {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const texts = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const licence = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `# ${name} ${version} (${license})\n\n${licence ? readFileSync(`${folder}/${licence}`, "utf8") : ""}`;
  });
  writeFileSync(file, texts.join("\n"));
}
