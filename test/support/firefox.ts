import { once } from 'node:events';
import { createServer } from 'node:net';
import { launch } from 'puppeteer-core';
import { describe, onTestFinished } from 'vitest';
import { folder } from './folder.ts';
import { findTool } from './tools.ts';

const executablePath = process.env.FIREFOX ?? findTool('firefox-esr', 'firefox');

/** Telemetry, updates and network checks are off, and what is left ends at a proxy here that answers nothing. */
export async function launchFirefox() {
  const deadEnd = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(deadEnd, 'listening');
  onTestFinished(() => deadEnd.close());
  const { port } = deadEnd.address();
  const off = [
    'toolkit.telemetry.enabled',
    'toolkit.telemetry.unified',
    'datareporting.healthreport.uploadEnabled',
    'datareporting.policy.dataSubmissionEnabled',
    'datareporting.usage.uploadEnabled',
    'app.normandy.enabled',
    'app.update.auto',
    'extensions.update.enabled',
    'extensions.systemAddon.update.enabled',
    'media.gmp-manager.updateEnabled',
    'browser.region.update.enabled',
    'browser.search.update',
    'network.captive-portal-service.enabled',
    'network.connectivity-service.enabled',
    'network.proxy.failover_direct',
    'network.proxy.allow_bypass',
  ];
  const browser = await launch({
    browser: 'firefox',
    executablePath,
    timeout: 100_000,
    env: { PATH: process.env.PATH, HOME: folder() },
    extraPrefsFirefox: {
      ...Object.fromEntries(off.map((name) => [name, false])),
      'app.update.disabledForTesting': true,
      'network.trr.mode': 5,
      'network.proxy.type': 1,
      'network.proxy.http': '127.0.0.1',
      'network.proxy.http_port': port,
      'network.proxy.ssl': '127.0.0.1',
      'network.proxy.ssl_port': port,
      'intl.accept_languages': 'en',
    },
  });
  onTestFinished(() => browser.close());
  return browser;
}

/** Skips where there is no Firefox, except in CI, where that is a failure. */
export function describeFirefox(name, tests) {
  describe.skipIf(!executablePath && !process.env.CI)(name, tests);
}
