import type { LintReport } from '../commands/lint.ts';
import { describeProblem } from '../suite/problems.ts';
import { groupBy } from '../text/lists.ts';
import { thousands } from '../text/numbers.ts';
import { plain } from '../text/strings.ts';
import { count } from '../text/words.ts';
import { type Screen, wrap } from './layout.ts';

const MOST_PER_RULE = 10;

export function renderLint({ cases, errors, warnings, findings }: LintReport, screen: Screen): string[] {
  const { bold, dim, green, red, yellow } = screen.colors;
  const lines: string[] = [];
  for (const [rule, found] of groupBy(findings, (finding) => finding.rule)) {
    const { severity } = found[0]!;
    const shown = found.slice(0, MOST_PER_RULE);
    lines.push(`${(severity === 'error' ? red : yellow)(severity)} ${bold(rule)}`);
    for (const finding of shown)
      lines.push(...wrap(describeProblem({ ...finding, fix: undefined }), screen, '    ', '  '));
    if (found.length > shown.length) {
      lines.push(`  … and ${thousands(found.length - shown.length)} more; --json lists them all.`);
    }
    for (const fix of new Set(shown.map((finding) => finding.fix)))
      lines.push(...wrap(plain(fix), screen, '  ').map(dim));
    lines.push('');
  }
  const paint = errors > 0 ? red : warnings > 0 ? yellow : green;
  return [...lines, bold(paint(`${count(cases, 'case')}: ${count(errors, 'error')}, ${count(warnings, 'warning')}.`))];
}
