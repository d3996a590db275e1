import { statSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { readText, withoutLoneCr } from './files.ts';

const OURS = /^(TYPESAFE_\w+|(https?|all|no)_proxy)$/i;

const loaded = new Map<string, string | undefined>();

/** Fills in Jev's and the proxy's variables from `.env`, in the suite and then here. What is already set wins. */
export function loadDotEnv(suiteDir: string): void {
  // One suite's key must not go to the endpoint of the next that this process loads.
  for (const [name, value] of loaded) if (process.env[name] === value) delete process.env[name];
  loaded.clear();
  for (const file of new Set([join(suiteDir, '.env'), join(process.cwd(), '.env')])) {
    // `.env` is also a common name for a Python virtual environment.
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) continue;
    for (const [name, value] of Object.entries(parseEnv(withoutLoneCr(readText(file))))) {
      // Proxy variables are read in either case.
      const isSet = [name.toUpperCase(), name.toLowerCase()].some(variable);
      if (!OURS.test(name) || isSet) continue;
      process.env[name] = value;
      loaded.set(name, value);
    }
  }
}

/** Blank counts as unset, as in the official SDK. */
export function variable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}
