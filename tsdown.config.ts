import { copyFileSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import license from 'rollup-plugin-license';
import { defineConfig, type Rolldown, type TsdownPlugin, type UserConfig } from 'tsdown';

const sources: string[] = readdirSync('src', { recursive: true, encoding: 'utf8' }).map((file) => join('src', file));

function notices(file: string): TsdownPlugin {
  return license({ thirdParty: { output: join('dist', 'licences', `${file}.txt`) } }) as TsdownPlugin;
}

/** One output file with these sources and all that they import, less what a chunk of higher priority has. */
function chunk(name: string, priority: number, ...files: string[]): Rolldown.CodeSplittingGroup {
  const paths = files.map((file) => resolve(file));
  return { name, priority, test: (id) => paths.includes(resolve(id)) };
}

// Only say.ts gets the stand-in, which can look a code up but cannot list them.
const lazyCatalogue: TsdownPlugin = {
  name: 'lazy-catalogue',
  resolveId(id, importer) {
    if (id === './catalogue.cjs') return { id, external: true };
    return id === './catalogue.ts' && importer?.endsWith('say.ts') ? resolve('src/messages/lazy-catalogue.ts') : null;
  },
};

// Commander loads node:child_process at every start, for executable subcommands, of which jevreg has none.
const lazyChildProcess: TsdownPlugin = {
  name: 'lazy-child-process',
  transform: {
    filter: { id: '**/commander/lib/command.js' },
    handler: (code) =>
      code.replace(
        "require('node:child_process')",
        "{ spawn: (...args) => require('node:child_process').spawn(...args) }",
      ),
  },
};

// Libraries are bundled into lazily loaded chunks, which keeps the install small and the start close to bare Node.
const node: UserConfig = {
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  deps: { onlyBundle: false },
  // Its CommonJS build hides its own imports from bundlers.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  checks: { pluginTimings: false, legacyCjs: false },
  logLevel: 'warn',
};

const library: UserConfig = {
  ...node,
  entry: 'src/index.ts',
  dts: true,
  copy: [
    ...sources.filter((file) => file.endsWith('.css')).map((from) => ({ from, to: 'dist/pages' })),
    { from: 'src/suite/code/python-host.py', to: 'dist' },
    { from: 'schemas/*.json', to: 'dist/schemas' },
  ],
  hooks: { 'build:done': () => copyFileSync('dist/index.d.ts', 'dist/index.d.cts') },
};

// Node starts CommonJS sooner than ES modules, and Jest cannot load an ES module without a flag.
const commonJs: UserConfig = {
  ...node,
  entry: {
    cli: 'src/cli/bin.ts',
    index: 'src/index.ts',
    'watch-run': 'src/cli/watch-run.ts',
    'scan-worker': 'src/logs/read/scan-worker.ts',
  },
  format: 'cjs',
  dts: false,
  // Less to scan at every start. The names of functions stay, for stack traces.
  minify: { mangle: { toplevel: false, keepNames: true }, compress: false },
  // Opening fifty small files took as long as judging a suite.
  outputOptions: {
    codeSplitting: {
      groups: [
        chunk('base', 4, 'package.json', 'src/cli/arguments.ts', 'src/cli/command.ts'),
        chunk('core', 3, 'src/commands/check.ts', 'src/render/terminal/check.ts'),
        chunk('run', 2, 'src/cli/run.ts', 'src/cli/check.ts'),
        chunk('parser', 1, 'src/cli/main.ts'),
      ],
    },
  },
  plugins: [lazyCatalogue, lazyChildProcess, notices('jevreg')],
};

// Built apart, so that a worker loads none of the command's chunks.
const nodeHost: UserConfig = {
  ...node,
  entry: { 'node-host': 'src/suite/code/node-host.ts' },
  format: 'cjs',
  dts: false,
  outputOptions: { chunkFileNames: 'node-host-[name].cjs' },
  plugins: [lazyCatalogue, notices('node-host')],
};

const catalogue: UserConfig = { ...node, entry: 'src/messages/catalogue.ts', format: 'cjs', dts: false, minify: true };

// NAME.page.tsx runs in a browser, and becomes dist/pages/NAME.js.
const pages: UserConfig[] = sources
  .filter((file) => /\.page\.tsx?$/.test(file))
  .map((file) => {
    const name = basename(file).replace(/\.page\.tsx?$/, '');
    return {
      entry: file,
      platform: 'browser',
      target: 'es2022',
      format: 'iife',
      minify: true,
      dts: false,
      deps: { onlyBundle: false },
      outputOptions: { entryFileNames: `pages/${name}.js` },
      plugins: [notices(name)],
      checks: node.checks,
      logLevel: 'warn',
    };
  });

export default defineConfig([library, commonJs, nodeHost, catalogue, ...pages]);
