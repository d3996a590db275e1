export const DETAIL_KINDS = ['email', 'phone', 'card', 'bankAccount', 'nationalId', 'apiKey', 'password'] as const;
export type DetailKind = (typeof DETAIL_KINDS)[number];

/** `serial` is two digits that tell the details of one case apart. Nothing else comes from the part that is hidden. */
export type StandIn = (found: string, serial: string) => string;

export const digitsOf = (text: string): string => text.replace(/\D/g, '');

/** Writes `digits` over those of `text`, so that its spacing and brackets stay. */
function inPlace(text: string, digits: string): string {
  let at = 0;
  return text.replace(/\d/g, () => digits.charAt(at++));
}

export function luhnDigit(body: string): number {
  let sum = 0;
  for (let at = 0; at < body.length; at++) {
    const digit = Number(body[body.length - 1 - at]);
    sum += at % 2 === 1 ? digit : digit * 2 - (digit > 4 ? 9 : 0);
  }
  return (10 - (sum % 10)) % 10;
}

/** The last character of a resident ID of mainland China (ISO 7064, MOD 11-2). */
export function residentCheck(body: string): string {
  let sum = 0;
  for (const digit of body) sum = ((sum + Number(digit)) * 2) % 11;
  return '10X98765432'.charAt(sum);
}

export const cardStandIn: StandIn = (found, serial) => {
  const digits = digitsOf(found);
  const body = digits.slice(0, 2).padEnd(digits.length - 3, '0') + serial;
  return inPlace(found, body + luhnDigit(body));
};

export const residentStandIn: StandIn = (found, serial) => {
  // The ID may be a JSON number, so its stand-in must not end in X.
  const bodyWith = (digit: number): string => `11000020000101${digit}${serial}`;
  const body = bodyWith(residentCheck(bodyWith(0)) === 'X' ? 1 : 0);
  return inPlace(found.replace(/x$/i, '0'), body + residentCheck(body));
};

export const idStandIn: StandIn = (found, serial) =>
  inPlace(found, '9'.padEnd(digitsOf(found).length - 2, '0') + serial);

export const phoneStandIn: StandIn = (found, serial) => {
  const digits = digitsOf(found);
  const prefix = digits.slice(0, Math.min(digits.length - 7, Math.max(3, digits.length - 8)));
  return inPlace(found, `${prefix.padEnd(digits.length - 7, '0')}55500${serial}`);
};

export const accountStandIn: StandIn = (found, serial) => {
  const rest = found.slice(2).replace(/\w/g, '0');
  return found.slice(0, 2) + inPlace(rest, serial.padStart(digitsOf(rest).length, '0'));
};
