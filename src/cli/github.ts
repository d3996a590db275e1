import { appendFileSync, existsSync, realpathSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import type { Report } from '../loop/report/types.ts';
import { annotations, problemAnnotations, stepOutputs } from '../report/github.ts';
import { renderMarkdown, renderMarkdownFailure } from '../report/markdown.ts';
import { variable } from '../suite/environment.ts';
import { ifWritable } from '../suite/files.ts';
import type { InputError } from '../suite/problems.ts';

function fromWorkspace(path: string): string {
  const real = (given: string): string => (existsSync(given) ? realpathSync(given) : resolve(given));
  return relative(real(variable('GITHUB_WORKSPACE') ?? '.'), real(path)).replaceAll(sep, '/');
}

function append(name: string, text: string): void {
  const file = variable(name);
  if (file !== undefined) ifWritable(() => appendFileSync(file, text));
}

/** The runner reads commands from both streams, so stdout can stay pure JSON. */
export function tellGithub(report: Report, passes: boolean, isJson: boolean): void {
  (isJson ? process.stderr : process.stdout).write(`${annotations(report, passes, fromWorkspace).join('\n')}\n`);
  append('GITHUB_STEP_SUMMARY', `\n${renderMarkdown(report)}`);
  append('GITHUB_OUTPUT', stepOutputs(report));
}

export function tellGithubOfFailure({ problems, message }: InputError): void {
  process.stderr.write(`${problemAnnotations(problems, fromWorkspace).join('\n')}\n`);
  append('GITHUB_STEP_SUMMARY', `\n${renderMarkdownFailure(message.split('\n'))}`);
}
