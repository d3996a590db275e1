import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { createAdaptorServer } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { StaleError } from '../cases/case-file.ts';
import { fileError } from '../suite/files.ts';
import { LIMITS } from '../suite/limits.ts';
import { InputError } from '../suite/problems.ts';
import { RefusedError } from './edits.ts';
import { actionSchema, type Failure } from './protocol.ts';
import type { Session } from './session.ts';

const LOOPBACK = '127.0.0.1';
// Any port, so that a forwarded one works.
const LOCAL_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>jevreg</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="label.css">
<link rel="stylesheet" href="label-case.css">
<script src="label.js" defer></script>
<div id="app"></div>
`;

const ASSETS = { 'label.js': 'text/javascript', 'label.css': 'text/css', 'label-case.css': 'text/css' };

function failureOf(error: Error): Failure | undefined {
  if (error instanceof StaleError) return { refusal: 'stale' };
  if (error instanceof RefusedError) return error.failure;
  const known = (error as NodeJS.ErrnoException).syscall ? fileError(error) : error;
  return known instanceof InputError ? { refusal: 'problem', detail: known.message } : undefined;
}

function createApp(session: Session): Hono {
  const app = new Hono();
  const [self, none] = [["'self'"], ["'none'"]];
  app.use(
    secureHeaders({
      strictTransportSecurity: false,
      // Under the default, `no-referrer`, a browser may give the page's own requests the origin `null`.
      referrerPolicy: 'same-origin',
      contentSecurityPolicy: {
        defaultSrc: none,
        scriptSrc: self,
        styleSrc: self,
        connectSrc: self,
        imgSrc: ['data:'],
        baseUri: none,
        formAction: none,
        frameAncestors: none,
      },
    }),
  );
  // The host stops a site whose name resolves to this machine; the origin stops one that posts to it.
  app.use(async (context, next) => {
    const { host = '', origin = `http://${host}` } = context.req.header();
    if (!LOCAL_HOST.test(host) || origin !== `http://${host}`) {
      return context.text('jevreg label answers only its own page, on this machine.', 403);
    }
    context.header('cache-control', 'no-store');
    await next();
  });
  app.get('/', (context) => context.html(PAGE));
  for (const [name, type] of Object.entries(ASSETS)) {
    const text = readFileSync(new URL(`pages/${name}`, import.meta.url), 'utf8');
    app.get(`/${name}`, (context) => context.body(text, 200, { 'content-type': `${type}; charset=utf-8` }));
  }
  const tooLarge: Failure = { refusal: 'problem', detail: 'This is over the limit for one line.' };
  app.use(bodyLimit({ maxSize: LIMITS.lineBytes, onError: (context) => context.json(tooLarge, 413) }));
  app.post('/act', async (context) => {
    // Another site cannot send this type without asking first, and is never told yes.
    if (context.req.header('content-type') !== 'application/json') return context.text('Send JSON.', 415);
    const action = actionSchema.safeParse(await context.req.json().catch(() => undefined));
    return action.success ? context.json(await session.act(action.data)) : context.text('This is no action.', 400);
  });
  app.onError((error, context) => {
    const failure = failureOf(error);
    if (failure) return context.json(failure, 409);
    process.stderr.write(`${error.stack}\n`);
    return context.json({ refusal: 'problem', detail: error.message } satisfies Failure, 500);
  });
  return app;
}

/** Serves the page until the process ends, and gives its address. Port 0 means any free one. */
export async function serveSession(session: Session, port: number): Promise<string> {
  const server = createAdaptorServer({
    fetch: createApp(session).fetch,
    hostname: LOOPBACK,
    overrideGlobalObjects: false,
  });
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    const reason = (error as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'is in use' : 'cannot be opened';
    throw new InputError({ cause: `Port ${port} ${reason}.`, fix: 'Name another, or leave --port out.' });
  }
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
}
