// Usage: node comment.mjs REPORT.md [NAME]
// Keeps one comment per NAME up to date on a GitHub pull request or a GitLab merge request. It never fails the job:
// a fork's token may not write, and the verdict must not depend on that.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

const PAGE = 100;
const { env } = process;
const [file, name = ''] = process.argv.slice(2);
const marker = `<!-- jevreg ${createHash('sha256').update(name).digest('hex').slice(0, 12)} -->`;

// This script runs by itself, so its few sentences are not in the catalogue.
const WORDS = {
  en: {
    refused: (method, status) => `${method} was answered with ${status}`,
    noToken: 'there is no usable token',
    notPosted: (cause) => `No comment was posted or updated: ${cause}. The report is with the job.`,
  },
  zh: {
    refused: (method, status) => `${method} 请求返回了 ${status}`,
    noToken: '没有可用的 token',
    notPosted: (cause) => `未能发布或更新评论：${cause}。报告可在作业中查看。`,
  },
};
const words = env.JEVREG_LANG === 'zh' ? WORDS.zh : WORDS.en;

const notes = `projects/${env.CI_MERGE_REQUEST_PROJECT_ID}/merge_requests/${env.CI_MERGE_REQUEST_IID}/notes`;
const issues = `repos/${env.GITHUB_REPOSITORY}/issues`;
const host = env.GITLAB_CI
  ? { api: env.CI_API_V4_URL, list: notes, one: notes, update: 'PUT' }
  : {
      api: env.GITHUB_API_URL,
      list: `${issues}/${env.JEVREG_PULL_REQUEST}/comments`,
      one: `${issues}/comments`,
      update: 'PATCH',
    };

async function call(method, path, body) {
  const response = await fetch(`${host.api}/${path}`, {
    method,
    headers: { authorization: `Bearer ${env.JEVREG_TOKEN}`, 'content-type': 'application/json' },
    body: body && JSON.stringify({ body }),
    signal: AbortSignal.timeout(30_000),
  });
  if (!response.ok) throw new Error(words.refused(method, response.status));
  return response.json();
}

/** Anyone can paste the marker, so the author counts too. A GitHub job's own token has no user, and writes as a bot. */
async function findComment() {
  const self = await call('GET', 'user').catch(() => undefined);
  const isOwn = ({ user, author = user }) => (self ? author?.id === self.id : author?.type === 'Bot');
  for (let page = 1; ; page++) {
    const comments = await call('GET', `${host.list}?per_page=${PAGE}&page=${page}`);
    const found = comments.find((comment) => comment.body?.startsWith(marker) && isOwn(comment));
    if (found || comments.length < PAGE) return found;
  }
}

try {
  // Checked here because fetch would quote a malformed token in its error.
  if (!/^[!-~]+$/.test(env.JEVREG_TOKEN ?? '')) throw new Error(words.noToken);
  const body = `${marker}\n${readFileSync(file, 'utf8')}`;
  const comment = await findComment();
  if (!comment) await call('POST', host.list, body);
  else if (comment.body.trimEnd() !== body.trimEnd()) await call(host.update, `${host.one}/${comment.id}`, body);
} catch (error) {
  const message = words.notPosted(error.message);
  console.log(env.GITLAB_CI ? message : `::warning title=jevreg::${message}`);
}
