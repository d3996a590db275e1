/** Covers float tails such as 0.9299999999999999 wherever a probability meets a bound. */
export const EPSILON = 1e-9;

// Not toLocaleString: starting ICU's number formatter takes longer than judging a suite.
export function thousands(n: number): string {
  return String(n).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function percent(share: number | null, digits = 1): string {
  return share === null ? '–' : `${(share * 100).toFixed(digits)}%`;
}

export function fixed(value: number | null, digits = 3): string {
  return value === null ? '–' : value.toFixed(digits);
}

/** At most `digits` decimals, and none that are 0. */
export function round(value: number, digits = 2): number {
  return Math.round(value * 10 ** digits) / 10 ** digits + 0;
}

export function signed(value: number, digits = 2): string {
  const rounded = round(value, digits);
  return rounded > 0 ? `+${rounded}` : String(rounded);
}

export const MIB = 1024 * 1024;

export function mebibytes(bytes: number): string {
  return `${bytes / MIB} MiB`;
}
