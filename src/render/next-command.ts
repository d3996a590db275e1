import { shellWord } from '../text/strings.ts';

const RUNNERS: Partial<Record<string, string>> = { npm: 'npx', pnpm: 'pnpm', yarn: 'yarn', bun: 'bunx' };

/** A project's own install is not on the shell's PATH, so it is named through the package manager that started it. */
function launcher(): string[] {
  const runner = RUNNERS[process.env.npm_config_user_agent?.split('/')[0] ?? ''];
  // With nothing installed, npx would turn to the registry.
  const isInstalled = /(?<!_npx.*)node_modules[\\/](\.bin[\\/])?jevreg/.test(process.argv[1] ?? '');
  return runner && isInstalled ? [runner, 'jevreg'] : ['jevreg'];
}

/** A command for the user to paste, on the suite in `folder`. */
export function nextCommand(folder: string, name: string, ...words: string[]): string {
  const suite = folder === '.' ? [] : ['--suite', folder];
  return [...launcher(), name, ...words, ...suite].map(shellWord).join(' ');
}
