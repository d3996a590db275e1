import { type Example, field, texts } from './generated.ts';
import {
  BASE_62,
  details,
  drawn,
  oneOf,
  ordinary,
  pick,
  shaped,
  validCard,
  validIban,
  validPhone,
  validResidentId,
} from './well-formed.ts';

// The rules are tuned to these. The formats and the sentences are model-written. Valid numbers come from the
// generators of well-formed.ts, whose seeded sequence goes on here.

const ANYWHERE = [
  ...texts(
    '| Tomas | § | pending |',
    'As discussed -> §',
    '[14:02] guest: §',
    'Voici: § Merci',
    '麻烦记一下【§】',
    '- §\n- see above',
  ),
  (value: string) => ({ form: { answers: ['yes', value] } }),
];

const word = (): string => oneOf('maple|otter|violet|harbor|pickle|comet|walnut|ember');
const national = (): string => validPhone().formatNational().replace(/[ -]/g, oneOf(' |.|-'));
const passwordText = (): string =>
  pick([
    word() + shaped('##|_19##|^^!'),
    drawn(`${BASE_62}[]{};,<>?/|+~`, 12),
    [word(), word(), word()].join(oneOf('.|_| |')),
    shaped('%#######'),
  ]);

const EXAMPLES = [
  ...details(
    'e-mail address',
    () => `${word()}${shaped('.^|_19##|-hr')}@${oneOf('yahoo.co.jp|web.de|cs.ox.ac.uk|126.com')}`,
    ANYWHERE,
  ),
  ...details(
    'phone number with +',
    () => validPhone().formatInternational().replace(/ /g, oneOf(' |.|\u00a0')),
    ANYWHERE,
  ),
  ...details('phone number, introduced', national, [
    ...texts(
      'Give me a call tomorrow on §',
      'Phone (after 6pm): §',
      'The courier should dial § at the gate',
      'My cell changed, it is now §',
      'Best number for me is §',
      'Telefoonnummer: §',
      '有事打我电话§',
    ),
    field('contactMobile'),
    field('phone_of_guardian'),
  ]),
  ...details('phone number, alone', national, ANYWHERE),
  ...details('card number', validCard, [...ANYWHERE, ...texts('Mastercard § was declined'), field('paymentSource')]),
  ...details('IBAN', validIban, [...ANYWHERE, ...texts('refund to § when you can', 'RIB/IBAN:§')]),
  ...details('national ID number', () => pick([validResidentId(), shaped('2%#-%#-%###|5%#-%#-%###')]), [
    ...ANYWHERE,
    field('taxpayer'),
  ]),
  ...details(
    'key, introduced',
    () => pick([drawn(BASE_62, 40), drawn('0123456789ABCDEF', 32), `v2.${drawn(BASE_62, 30)}`]),
    [
      ...texts(
        '<apiKey>§</apiKey>',
        'new Client({ token: "§" })',
        'the token you gave me (§) expired',
        'WEBHOOK_SECRET=§',
      ),
      field('appSecret'),
      field('refreshToken'),
    ],
  ),
  ...details('password, introduced', passwordText, [
    ...texts(
      'Temporary password: §',
      "login(user, password='§')",
      'The wifi password here is §',
      'mysql --password=§ shop',
      '初始密码为§，请修改',
    ),
    field('currentPassword'),
    field('smtp_password'),
  ]),
  ...ordinary(
    'date and time',
    () => shaped('202#.0%.2# 0%:1#|0%-2#-202#|202#110%|Q2 202#-202#|1#:0#:3#.###|2# 0% 202#'),
    [...ANYWHERE, ...texts('Missed call §', 'Password changed §', '电话预约§')],
  ),
  ...ordinary('sum', () => shaped('% ### ###|%#.###.###|%######.##|CHF %## ### ###|%#######'), [
    ...ANYWHERE,
    ...texts('Mobile users reached §', 'Call volume: §', 'Phone sales this year came to §', '手机出货量§'),
    field('mobile_sessions'),
  ]),
  ...ordinary(
    'order or parcel number',
    () => shaped('RMA-%#######|%##-%#####|JD%############|%###-####-##|W%########'),
    [...ANYWHERE, ...texts('Please call me about §', 'Phone return § is stuck', 'Contact support and quote §')],
  ),
  ...ordinary(
    'measurement or list',
    () => shaped('%###x%###|%## / %## / %##|%#-%#-%#-%#|%.### %.### %.###|%### %###'),
    [...ANYWHERE, ...texts('Mobile layout breaks at §', 'Cell values: §')],
  ),
  ...ordinary(
    'technical text',
    () => shaped('ORA-%####|KB%######|%#.%.%####.%##|exit -10737#####|bcrypt/2b|E%###:%####'),
    [
      ...ANYWHERE,
      ...texts('The mobile app crashes with §', 'Password check threw §', 'Password error: §'),
      field('password_reset_error'),
    ],
  ),
];

export const everydayExamples = (): Example[] => EXAMPLES;
