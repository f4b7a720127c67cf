import { build, type Plugin } from "esbuild";

/** The chaos run wraps these in a running worker, so each needs a file of its own name. */
const wrapped = ["src/artifacts/atomic-driver.ts", "src/computers/local/local-computer.ts"];

/** Loaded from node_modules. Few deployments use them, or they look for files of their own. */
const rare = ["@alibaba-group/opensandbox", "@aws-sdk/*", "@octokit/graphql-schema", "graphql", "smee-client"];

/** Zod exports its messages in every language, which is half of its size. */
const zodInEnglish: Plugin = {
  name: "zod-in-english",
  setup({ onLoad }) {
    onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
  },
};

// Node takes longer to find and link a thousand small modules than to run them. Each command loads only its chunks.
// Old chunks stay, since a running Factory may yet load one.
await build({
  entryPoints: ["cli/factory.ts", ...wrapped],
  outbase: ".",
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node26",
  mainFields: ["module", "main"],
  plugins: [zodInEnglish],
  // V8 keeps the source in memory. Names are left as they are, for stack traces.
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: "external",
  sourcemap: true,
  sourcesContent: false,
  // ioredis names its errors after their classes, which a bundle may rename.
  external: [...rare, "ioredis"],
  // Libraries in CommonJS ask for Node's own modules with `require`.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  logLevel: "warning",
});
