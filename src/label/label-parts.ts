import type { Label } from '../model/label.ts';
import { membersOf } from '../model/output.ts';
import type { ChosenLabel } from './protocol.ts';

/** A label as the page builds and shows it: the options or members that it names, and whether they are the wrong ones. */
export interface LabelParts {
  isNegated: boolean;
  names: readonly string[];
}

export function partsOf(label: Label | NonNullable<ChosenLabel>, isSet: boolean): LabelParts {
  if (typeof label === 'string') return { isNegated: false, names: isSet ? membersOf(label) : [label] };
  return 'not' in label ? { isNegated: true, names: label.not } : { isNegated: false, names: label };
}
