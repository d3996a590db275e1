import { allFakers, type Faker } from '@faker-js/faker';

// The values come from Faker's formats for each locale. The masking rules were tuned on these too.

const LOCALES = [
  'en_US',
  'en_GB',
  'en_AU',
  'en_IN',
  'de',
  'fr',
  'es',
  'it',
  'nl',
  'pl',
  'pt_BR',
  'ru',
  'ja',
  'ko',
  'zh_CN',
] as const;
const PER_LOCALE = 20;

export interface Example {
  group: string;
  value: unknown;
  /** The part that must not survive, or undefined where nothing may change. */
  secret: string | undefined;
}

export type Frame = (value: string) => unknown;
type Group = [name: string, make: (faker: Faker) => string, frames: Frame[]];

export const texts = (...frames: string[]): Frame[] =>
  frames.map((frame) => (value) => frame.replace('§', () => value));
export const field =
  (name: string): Frame =>
  (value) => ({ [name]: value });
const UNINTRODUCED = texts('Kind regards,\nAlex\n§', '§', 'Still nothing. § Thanks', '麻烦尽快处理 § 谢谢');
const phone = (faker: Faker): string =>
  faker.phone.number({ style: faker.helpers.arrayElement(['human', 'national', 'international'] as const) });

const PRIVATE: Group[] = [
  [
    'e-mail address',
    (faker) => faker.internet.email(),
    [...UNINTRODUCED, ...texts('Send the receipt to §.'), field('from')],
  ],
  [
    'phone number, introduced',
    phone,
    [
      ...texts(
        'Could someone phone me on § today?',
        'Best number to reach me is §',
        'T: §',
        'The courier should call § first',
        '有问题打我电话§',
      ),
      field('telephone'),
      field('contactNumber'),
    ],
  ],
  ['phone number, alone', phone, UNINTRODUCED],
  [
    'card number',
    (faker) => faker.finance.creditCardNumber(),
    [...UNINTRODUCED, ...texts('You billed my card § again'), field('cc_number')],
  ],
  [
    'IBAN',
    (faker) => faker.finance.iban({ formatted: faker.datatype.boolean() }),
    [...UNINTRODUCED, ...texts('Refund to § please')],
  ],
  [
    'key, introduced',
    (faker) =>
      faker.helpers.arrayElement([
        faker.string.alphanumeric(32),
        faker.string.nanoid(),
        faker.string.uuid(),
        faker.internet.jwt(),
      ]),
    [
      ...texts(
        'WEATHER_API_KEY=§',
        'curl -H "X-Auth-Token: §"',
        'I rotated the secret to § and it broke',
        'Our access token is §',
      ),
      field('signingSecret'),
    ],
  ],
  [
    'password, introduced',
    (faker) => faker.internet.password(),
    [...texts('login bob, password: §', 'DB_PASSWORD=§'), field('password')],
  ],
];

const ordinary = (name: string, make: Group[1], ...frames: string[]): Group => [
  name,
  make,
  [...UNINTRODUCED, ...texts(...frames)],
];

const ORDINARY: Group[] = [
  ordinary(
    'coordinates',
    (faker) => `${faker.location.latitude()} ${faker.location.longitude()}`.replace(/(^| )(?=\d)/g, '$1+'),
    'The driver is at §',
  ),
  ordinary(
    'sum',
    (faker) =>
      faker.number
        .float({ min: 1e3, max: 1e10, fractionDigits: 2 })
        .toLocaleString(faker.helpers.arrayElement(['en', 'de', 'fr', 'en-IN']), {
          signDisplay: faker.helpers.arrayElement(['auto', 'always'] as const),
        }),
    'The statement shows §',
  ),
  ordinary(
    'date and time',
    (faker) =>
      faker.date
        .between({ from: '2020-01-01', to: '2030-01-01' })
        .toLocaleString(faker.helpers.arrayElement(['en-US', 'en-GB', 'de', 'fi', 'zh', 'nl']), { timeZone: 'UTC' }),
    'I tried to call on §',
  ),
  ordinary(
    'product code',
    (faker) =>
      faker.helpers.arrayElement([
        faker.commerce.isbn(10),
        faker.commerce.isbn(13),
        faker.vehicle.vin(),
        faker.phone.imei(),
      ]),
    'The box says §',
  ),
  ordinary(
    'order number',
    (faker) => faker.string.numeric({ length: { min: 6, max: 18 } }),
    'Where is order §?',
    'Your agent gave me § as a reference',
  ),
  ordinary(
    'technical text',
    (faker) =>
      faker.helpers.arrayElement([
        faker.internet.ip(),
        faker.internet.mac(),
        faker.git.commitSha(),
        faker.string.uuid(),
        faker.system.semver(),
        faker.system.filePath(),
        faker.internet.userAgent(),
      ]),
    'The log has §',
  ),
  ordinary('postcode', (faker) => faker.location.zipCode(), 'Do you deliver to §?'),
];

export function generatedExamples(): Example[] {
  return [...PRIVATE, ...ORDINARY].flatMap((entry, at) => {
    const [group, make, frames] = entry;
    return LOCALES.flatMap((locale, place) => {
      const faker = allFakers[locale];
      faker.seed(at * 100 + place);
      faker.setDefaultRefDate('2026-01-01');
      return Array.from({ length: PER_LOCALE }, () => {
        const made = make(faker);
        // An address keeps its domain, and a phone number its extension.
        const secret = PRIVATE.includes(entry)
          ? made.replace(/@.*| ?x\d+$/, (end) => (/@/.test(end) || group.startsWith('phone') ? '' : end))
          : undefined;
        return { group, value: faker.helpers.arrayElement(frames)(made), secret };
      });
    });
  });
}
