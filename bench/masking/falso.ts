import * as falso from '@ngneat/falso';
import { type Example, type Frame, field, texts } from './generated.ts';

// The masking rules were tuned on these. The values come from Falso and from Intl's formats, and the sentences are
// model-written.

const EACH = 200;
const BARE = texts(
  'Cheers, Sam | §',
  'As discussed: §\nLet me know.',
  '[§]',
  '备注一下§，辛苦了',
  'Danke im Voraus! §',
);
const LOCALES = 'en-CA en-ZA en-SG sv da nb cs hu ro bg tr el he id vi th ko ja zh-TW pt-PT es-MX de-CH lt uk'.split(
  ' ',
);

const pick = <Item>(items: readonly Item[]): Item => falso.rand(items);
const many = (make: () => string): string[] => Array.from({ length: EACH }, make);

/** Falso gives every number a country code, which is the first group. */
function nationalNumber(): string {
  for (;;) {
    const rest = /^\+\d{1,3}[ (-](.*)/.exec(falso.randPhoneNumber().replace(/^(\+\d+)\(/, '$1 ('))?.[1];
    if (rest) return rest;
  }
}

function dateText(): string {
  const date = new Date(falso.randNumber({ min: 1.3e12, max: 1.95e12 }));
  const format = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
    new Intl.DateTimeFormat(pick(LOCALES), { ...options, timeZone: 'UTC' });
  return pick([
    format({ dateStyle: 'short' }).format(date),
    format({ dateStyle: 'short', timeStyle: 'short' }).format(date),
    format({ dateStyle: 'medium', timeStyle: 'medium' }).format(date),
    format({ dateStyle: 'short' }).formatRange(date, new Date(date.getTime() + 9e8)),
    String(date.getTime() / 1000),
    date.toISOString().replace(/[-:]|\.\d+/g, ''),
  ]);
}

const sumText = (): string =>
  new Intl.NumberFormat(pick(LOCALES), pick([{}, { style: 'currency', currency: pick(['SEK', 'JPY', 'CHF']) }])).format(
    falso.randNumber({ min: 1, max: 10 ** falso.randNumber({ min: 4, max: 10 }) }),
  );

const hidden = (group: string, make: () => string, frames: Frame[]): Example[] =>
  many(make).map((value) => ({ group, value: pick(frames)(value), secret: value.split('@')[0] }));

const kept = (group: string, make: () => string, frames: Frame[]): Example[] =>
  many(make).map((value) => ({ group, value: pick([pick(BARE), pick(frames)])(value), secret: undefined }));

export function falsoExamples(): Example[] {
  falso.seed('held out');
  const token = (): string => pick([falso.randUuid(), falso.randGitCommitSha(), falso.randPassword({ size: 32 })]);
  return [
    ...hidden('e-mail address', () => falso.randEmail(), [...BARE, ...texts('Forward it to "§"'), field('owner')]),
    ...hidden('phone number with +', () => falso.randPhoneNumber(), BARE),
    ...hidden('phone number, introduced', nationalNumber, [
      ...texts(
        'The driver can get hold of me on §',
        'Wrong phone on file, it should be §',
        'WhatsApp only please: §',
        'I missed a call from §',
        'Joignable au §',
        '联系方式：§',
      ),
      field('billing_phone'),
      field('homeTel'),
    ]),
    ...hidden('phone number, alone', nationalNumber, BARE),
    ...hidden('card number', () => falso.randCreditCardNumber(), [
      ...BARE,
      ...texts('I paid with Mastercard §', '绑定的银行卡是§'),
      field('payment_card'),
    ]),
    ...hidden('IBAN', () => falso.randIban(), [...BARE, ...texts('My IBAN has changed to §'), field('iban')]),
    ...hidden('key, introduced', token, [
      ...texts(
        'export BILLING_SECRET=§',
        'x-api-key: §',
        'The token you sent (§) has expired',
        '<apiKey>§</apiKey>',
        '我的 token 是 §',
      ),
      field('refreshToken'),
    ]),
    ...hidden('password, introduced', () => falso.randPassword(), [
      ...texts('Temporary password: §', 'I set my password to § yesterday', '初始密码为§'),
      field('newPassword'),
    ]),
    ...kept('date and time', dateText, [
      ...texts('Please call back after §', 'The card was blocked §', '手机从§开始没信号', 'Mobile data stopped §'),
      field('contacted'),
    ]),
    ...kept('sum', sumText, texts('That leaves § outstanding', 'My phone plan went up by §')),
    ...kept('coordinates', () => falso.randNearbyGPSCoordinate().join(pick([',', ' ', '; '])), texts('Meet at §')),
    ...kept(
      'product or booking code',
      () =>
        pick([
          falso.randFlightNumber(),
          falso.randZipCode(),
          falso.randSwift(),
          falso.randMask({ mask: '###.###.##' }),
        ]),
      texts('The label reads §', 'I called about §'),
    ),
    ...kept(
      'technical text',
      () =>
        pick([
          falso.randAwsRequestId(),
          falso.randGitBranch(),
          falso.randSemver(),
          falso.randUserAgent(),
          falso.randMac(),
          `${falso.randIp()}:${falso.randPort()}`,
          falso.randCodeSnippet(),
        ]),
      texts('Output was §', 'The token endpoint returns §'),
    ),
  ];
}
