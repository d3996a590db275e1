import Chance from 'chance';
import { getCountries, getExampleNumber } from 'libphonenumber-js';
import mobiles from 'libphonenumber-js/mobile/examples';
import { type Example, type Frame, field, texts } from './generated.ts';

// The masking rules were tuned on these. The phone numbers are libphonenumber's example for each region, the other
// values come from Chance, and the sentences are model-written.

const EACH = 200;
const BARE = texts(
  'Sent from my laptop\n§',
  'Following up on yesterday (§).',
  '还没收到，§，请查一下',
  'fyi § - see above',
);

export function regionExamples(): Example[] {
  const chance = new Chance(7);
  const numbers = getCountries().flatMap((country) => getExampleNumber(country, mobiles) ?? []);
  const many = (make: () => string): string[] => Array.from({ length: EACH }, make);
  const examples = (
    group: string,
    values: string[],
    frames: Frame[],
    secretOf: (value: string) => string | undefined,
  ) => values.map((value) => ({ group, value: chance.pickone(frames)(value), secret: secretOf(value) }));
  const hidden = (group: string, values: string[], frames: Frame[]) =>
    examples(group, values, frames, (value) => value.split('@')[0]);
  const kept = (group: string, make: () => string, ...frames: string[]) =>
    examples(group, many(make), [...BARE, ...texts(...frames)], () => undefined);
  const national = numbers.map((number) => number.formatNational());
  const token = (): string =>
    chance.pickone([chance.hash(), chance.guid(), chance.string({ length: 40, alpha: true, numeric: true })]);
  return [
    ...hidden(
      'e-mail address',
      many(() => chance.email()),
      [...BARE, ...texts('Login is <§>'), field('reply_to')],
    ),
    ...hidden(
      'phone number with +',
      numbers.map((number) => number.formatInternational()),
      BARE,
    ),
    ...hidden('phone number, introduced', national, [
      ...texts(
        'Please update my mobile to §',
        'If it is easier, ring §',
        'Daytime tel §',
        'Nobody called § as promised',
        '收货人手机：§',
        'Meine Nummer ist §',
      ),
      field('phoneE164'),
      field('user_mobile'),
    ]),
    ...hidden('phone number, alone', national, BARE),
    ...hidden(
      'card number',
      many(() => chance.cc()),
      [...BARE, ...texts('Take it from my debit card, §'), field('cardNumber')],
    ),
    ...hidden(
      'Social Security number',
      many(() => chance.ssn()),
      [...BARE, ...texts('For the tax form: SSN §')],
    ),
    ...hidden('key, introduced', many(token), [
      ...texts(
        'SENTRY_AUTH_TOKEN: "§"',
        'Is this API key still valid? §',
        'using key § I get a 401',
        '--access-token §',
        'client = Client(api_key="§")',
      ),
      field('webhook_secret'),
    ]),
    ...kept('coordinates', () => chance.coordinates({ fixed: 6 }).replace(/(^| )(?=\d)/g, '$1+'), 'Pin dropped at §'),
    ...kept(
      'sum',
      () =>
        chance.pickone([
          chance.euro({ max: 1e9 }),
          chance.dollar({ max: 1e9 }),
          `+${chance.floating({ min: 0, max: 1e9, fixed: 2 })}`,
        ]),
      'We were quoted §',
    ),
    ...kept(
      'date and time',
      () => {
        const date = new Date(chance.integer({ min: 1.5e12, max: 1.9e12 }));
        return chance.pickone([
          date.toISOString(),
          date.toUTCString(),
          String(date.getTime()),
          String(Math.floor(date.getTime() / 1000)),
        ]);
      },
      'Your phone line was down at §',
    ),
    ...kept(
      'product code',
      () =>
        chance
          .pickone(['###-####-##', 'AB-######', '####.###.###', '############', '##-###-####'])
          .replace(/#/g, () => String(chance.integer({ min: 0, max: 9 }))),
      'Is § back in stock?',
    ),
    ...kept(
      'technical text',
      () =>
        chance.pickone([
          chance.ip(),
          chance.ipv6(),
          chance.url(),
          token(),
          `at ${chance.word()}@${chance.word()}.js:${chance.d100()}`,
        ]),
      'It crashes with §',
    ),
  ];
}
