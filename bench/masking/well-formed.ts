import Chance from 'chance';
import { type CountryCode, getExampleNumber, type PhoneNumber, parsePhoneNumberWithError } from 'libphonenumber-js/max';
import mobiles from 'libphonenumber-js/mobile/examples';
import { type Example, type Frame, field, texts } from './generated.ts';

// The rules are tuned to these. Every detail is well formed: libphonenumber accepts the phone numbers, and the
// check digits are right. The formats and the sentences are model-written.

const EACH = 200;
const chance = new Chance(2611);
export const pick = <Item>(items: Item[]): Item => chance.pickone(items);
export const oneOf = (choices: string): string => pick(choices.split('|'));
export const drawn = (pool: string, length: number): string => chance.string({ pool, length });

const DIGITS = '0123456789';
const CAPITALS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
export const BASE_62 = DIGITS + CAPITALS + CAPITALS.toLowerCase();
const HEX = `${DIGITS}abcdef`;

/** In a shape, # is any digit, % is one from 1 to 9, and ^ is a capital. */
export const shaped = (shapes: string): string =>
  oneOf(shapes).replace(/[#%^]/g, (mark) => drawn({ '#': DIGITS, '%': DIGITS.slice(1) }[mark] ?? CAPITALS, 1));
const inFours = (text: string, gap: string): string => text.replace(/.{4}(?=.)/g, `$&${gap}`);

const COUNTRIES =
  'US CA MX BR AR CO GB IE FR DE IT ES PT NL BE SE NO DK PL CZ TR UA EG NG ZA KE AE IN PK CN HK TW JP KR SG ID PH VN AU NZ';

export function validPhone(): PhoneNumber {
  for (;;) {
    const example = getExampleNumber(pick(COUNTRIES.split(' ')) as CountryCode, mobiles);
    const phone = example && parsePhoneNumberWithError(example.number.slice(0, -6) + drawn(DIGITS, 6));
    if (phone?.isValid()) return phone;
  }
}

const respaced = (phone: string): string =>
  pick([phone, phone, phone.replace(/ /g, '-'), phone.replace(/[^\d+]/g, '')]);

export function validCard(): string {
  const body = shaped('4###|51##|55##|23##|6011|62##|353#|37#|34#') + drawn(DIGITS, 11);
  const sum = [...body].reverse().reduce((total, digit, place) => {
    const value = Number(digit) * (place % 2 ? 1 : 2);
    return total + (value > 9 ? value - 9 : value);
  }, 0);
  const card = body + ((10 - (sum % 10)) % 10);
  const gap = oneOf(' | |-|');
  return card.length === 15 ? [card.slice(0, 4), card.slice(4, 10), card.slice(10)].join(gap) : inFours(card, gap);
}

export function validIban(): string {
  const [country, start, digits] = pick<[string, string, number]>([
    ['DE', '', 18],
    ['GB', '^^^^', 14],
    ['NL', '^^^^', 10],
    ['FR', '', 23],
    ['IT', '^', 22],
    ['AT', '', 16],
    ['BE', '', 12],
    ['PL', '', 24],
    ['NO', '', 11],
  ]);
  const account = shaped(start) + drawn(DIGITS, digits);
  const number = `${account}${country}00`.replace(/[A-Z]/g, (letter) => String(Number.parseInt(letter, 36)));
  const iban = inFours(country + String(98n - (BigInt(number) % 97n)).padStart(2, '0') + account, oneOf(' |'));
  return pick([iban, iban, iban, iban.toLowerCase()]);
}

export function validResidentId(): string {
  const body = oneOf('110108|310115|440305|510107|330106') + shaped('19%#0%1#|200#112%') + shaped('##%');
  const sum = [...body].reduce((total, digit) => ((total + Number(digit)) * 2) % 11, 0);
  return body + '10X98765432'[sum];
}

const emailAddress = (): string =>
  `${chance.first()}${oneOf('.|_|-|')}${chance.last().replace(/[^a-z]/gi, '')}${shaped('|##|+bills')}@${oneOf('outlook.com|163.com|uni-bonn.de|mail.example.co.uk|proton.me')}`;

const keyText = (): string =>
  pick([
    drawn(HEX, 32),
    drawn(HEX, 64),
    drawn(BASE_62, 24),
    `${drawn(`${BASE_62}+/`, 43)}=`,
    `live_${drawn(BASE_62, 28)}`,
  ]);

const passwordText = (): string =>
  pick([
    chance.capitalize(chance.word({ length: 7 })) + shaped('##!|202#|@###'),
    drawn(BASE_62, 14),
    drawn(`${BASE_62}!#$%&*()_=`, 16),
    [5, 6, 7].map((length) => chance.word({ length })).join('-'),
  ]);

const ANYWHERE: Frame[] = [
  ...texts(
    '> Priya Nair, Purchasing\n> §\n> Sent on the move',
    'row 4;Okafor;§;open',
    '<td>§</td>',
    '**§** is the one you want',
    'ok so its § lol',
    '就是这个：§。',
    'Aquí lo tienes, §, un saludo',
    'よろしくお願いします（§）',
  ),
  (value) => ({ messages: [{ role: 'user', content: value }] }),
];

const group =
  (isDetail: boolean) =>
  (name: string, make: () => string, frames: Frame[]): Example[] =>
    Array.from({ length: EACH }, make).map((value) => ({
      group: name,
      value: pick(frames)(value),
      secret: isDetail ? value.replace(/@[a-z\d.-]+\.[a-z]+$/, '') : undefined,
    }));
export const details = group(true);
export const ordinary = group(false);

const EXAMPLES = [
  ...details('e-mail address', emailAddress, [...ANYWHERE, ...texts('Reply-To: <§>', '[write](mailto:§)')]),
  ...details('phone number with +', () => respaced(validPhone().formatInternational()), ANYWHERE),
  ...details('phone number, introduced', () => respaced(validPhone().formatNational()), [
    ...texts(
      'Could somebody phone my wife on § instead?',
      'The code never arrives at my mobile, §',
      'Daytime telephone - §',
      'You can try me at § after lunch',
      'Sie erreichen mich unter §',
      'Mi teléfono nuevo es §',
      '收件人手机：§',
      '<a href="tel:§">Sales</a>',
    ),
    field('recipientPhoneNumber'),
    field('emergency_contact'),
  ]),
  ...details('phone number, alone', () => respaced(validPhone().formatNational()), ANYWHERE),
  ...details('card number', validCard, [...ANYWHERE, ...texts('Charge § exp 04/29', '信用卡§被盗刷'), field('pan')]),
  ...details('IBAN', validIban, [...ANYWHERE, ...texts('Bitte auf § überweisen', 'Payee § BIC COBADEFF')]),
  ...details('national ID number', () => pick([validResidentId(), shaped('1%#-%#-%###|4%#-%#-%###')]), [
    ...ANYWHERE,
    ...texts('For the tax form: §', '实名认证用的是§'),
  ]),
  ...details('key, introduced', keyText, [
    ...texts(
      'curl -H "X-Auth-Token: §"',
      'client_secret = "§"',
      'deploy --api-key § --force',
      'We rotated the secret and the new one is §',
      'Here are my credentials: §',
      '接口密钥：§',
    ),
    field('signing_key'),
  ]),
  ...details('password, introduced', passwordText, [
    ...texts('DB_PASSWORD=§', 'user kim, pw §', 'I log in with the password § and it fails', '登录密码：§'),
    field('password'),
  ]),
  ...ordinary(
    'date and time',
    () =>
      shaped(
        '202#-0%-1# 1#:3#|1#/0%/202#|0%.1#.2# 0%:4#|202#年%月1#日|202#-W3#-2|1#-2# March 202#|202#0%1#T1#3000|17########|1#h30-2#h00|202#/0%/0%~202#/11/2#',
      ),
    [...ANYWHERE, ...texts('Your agent was due to ring §', 'Card expired §', '客服§来过电话'), field('phone_changed')],
  ),
  ...ordinary(
    'sum',
    () =>
      shaped(
        "%,###,###.##|%# ### ###|%##.###.###,##|%'###'###|%#,##,###|Rp %#.###.###|₩%#######|-% ### ###,##|+%##,###",
      ),
    [
      ...ANYWHERE,
      ...texts('The mobile division made § last year', 'Our call centre budget is §', 'Card limit: §', '话费余额§'),
    ],
  ),
  ...ordinary(
    'order or parcel number',
    () =>
      shaped(
        '1##-#######-#######|1Z^^^#############|SF############|%### #### ####|^^#########GB|202#-######|%#########',
      ),
    [...ANYWHERE, ...texts('Parcel § never came', 'I am calling about order §', '快递§到哪了'), field('shipment')],
  ),
  ...ordinary(
    'measurement or list',
    () =>
      shaped(
        '%## x %## x %### mm|%# %# %# %# %#|%##/%# R1#|%#.######, -%#.######|%##-%##-%###mAh|0.#########|%### %### %###|§ %##.%#(%)',
      ),
    [...ANYWHERE, ...texts('The phone stand shows §', 'Readings were §')],
  ),
  ...ordinary(
    'technical text',
    () =>
      pick([
        shaped('1%#.0.%###.%##|10.%#.%#.1##/2#|CVE-202#-%####|worker.js:%###:%#|0x########|pid=%#### rss=%########'),
        `sha256:${drawn(HEX, 64)}`,
        `@scope/tool@${shaped('%.%#.#')}`,
        `api-${drawn(HEX, 10)}-${drawn(HEX, 5)}`,
      ]),
    [...ANYWHERE, ...texts('The password reset page logs §', 'The call failed with §'), field('cache_key')],
  ),
];

export const wellFormedExamples = (): Example[] => EXAMPLES;
