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

// Never tune the masking rules on these. The formats and the sentences are model-written, and docs/privacy.md says how far
// they are from a blind test. Valid numbers come from the generators of well-formed.ts, whose seeded sequence goes on here.

const ANYWHERE = [
  ...texts(
    'Ines Duarte / § / Lisbon office',
    'ok here you go §',
    'Ecco: §. Grazie',
    '补充一下，§，辛苦了',
    '1) §\n2) n/a',
  ),
  (value: string) => ({ thread: [{ from: 'customer', body: value }] }),
];

const word = (): string => oneOf('tiger|lantern|copper|meadow|biscuit|falcon|quartz|willow');
const national = (): string => validPhone().formatNational().replace(/[ -]/g, oneOf(' |-|'));
const passwordText = (): string =>
  pick([
    word() + shaped('%##|20##!|$%#'),
    `${shaped('^')}${word()}@${shaped('%##')}`,
    drawn(BASE_62, 10),
    drawn(`${BASE_62}!@#$%*`, 14),
    `${word()}-${word()}-${shaped('%#')}`,
    shaped('%#####'),
  ]);

const EXAMPLES = [
  ...details(
    'e-mail address',
    () => `${word()}${shaped('%#|.k|_ops')}@${oneOf('gmx.at|foxmail.com|students.unibe.ch|icloud.com')}`,
    ANYWHERE,
  ),
  ...details('phone number with +', () => validPhone().formatInternational().replace(/ /g, oneOf(' |-|')), ANYWHERE),
  ...details('phone number, introduced', national, [
    ...texts(
      'Could someone phone me this afternoon on §?',
      'I changed my number last week to §',
      "My husband's mobile is §",
      'You can get hold of me at §',
      'Text the code to § instead',
      'The phone number on my account should be §',
      'Daytime telephone - §',
      'If nobody is home, ring the neighbour on §',
      'I am on WhatsApp, §',
      'Please update my contact number from the old one to §',
      'Is § the number you have for me?',
      'The driver can call § when he is outside',
      'Landline at work is §',
      'Meine Handynummer lautet §',
      '我的手机号换成了§',
      '请下午三点以后联系我，号码是§',
      '收件人电话麻烦改为§',
      '到了打这个§',
    ),
    field('emergency_phone_2'),
    field('callbackNumber'),
  ]),
  ...details('phone number, alone', national, ANYWHERE),
  ...details('card number', validCard, [...ANYWHERE, ...texts('charged twice on § yesterday')]),
  ...details('IBAN', validIban, [...ANYWHERE, ...texts('my new bank details: §')]),
  ...details('national ID number', () => pick([validResidentId(), shaped('1%#-%#-%###|4%#-%#-%###')]), ANYWHERE),
  ...details(
    'key, introduced',
    () => pick([drawn(BASE_62, 32), drawn('0123456789abcdef', 40), `prod_${drawn(BASE_62, 24)}`]),
    [
      ...texts(
        'Our API key for the staging project is §',
        'I rotated the secret and the new one is §',
        'The access token we use in CI, §, gets a 401',
        'curl -H "X-Api-Key: §" localhost',
        'export BILLING_TOKEN="§"',
        'Is § still a valid key?',
        'the key from the dashboard: §',
        'signing secret (production) = §',
        '测试环境的密钥我们用的是§',
        '新申请的 token 如下：§',
        '接口的 key 换成 § 以后就报错',
      ),
      field('signingKey'),
    ],
  ),
  ...details('password, introduced', passwordText, [
    ...texts(
      'My password for the customer area is § and it is refused',
      'The password I was sent by e-mail was §',
      'I changed the password to § but cannot log in',
      'The password on the back of the router says §',
      'Password for the PDF: §',
      'I tried § as my password',
      'user kim, pass §',
      'Her password should still be §.',
      'You reset my password yesterday and gave me §',
      'the admin password (staging) is "§"',
      'Passcode for the meeting is §',
      'Mein Passwort für das Konto ist §',
      '我的后台登录密码应该是§',
      '密码我昨天改成了§，还是登不上',
      '密码（测试账号）：§',
      '你们短信发来的密码写的是 §',
    ),
    field('newPassword'),
    field('ftp_pwd'),
  ]),
  ...ordinary('date and time', () => shaped('202#-0%-1#|1#/0%/202#|202#0%1#|0%:3#|1#.0%.202# 1#:4#'), [
    ...ANYWHERE,
    ...texts(
      'Please call me back on §',
      'The last time my password worked was §',
      'My phone was delivered on §',
      'The password expiry date is §',
      '密码过期时间是§',
      '电话回访安排在§',
    ),
  ]),
  ...ordinary('sum', () => shaped('%######|%#######|%,###,###|%## ### ###|%#####.##'), [
    ...ANYWHERE,
    ...texts(
      'Mobile downloads passed § in March',
      'Our phone bill for the year is §',
      'Calls handled by the team: §',
      'The number of password resets is §',
      'Token usage this month is §',
      'On the call we agreed on §',
      'The number of mobile visits rose to §',
      '手机用户已经达到§',
      '电话销售的业绩是§',
    ),
    field('phone_revenue'),
  ]),
  ...ordinary('order or parcel number', () => shaped('%#######|INV-202#-%###|SF%###########|%##-%######|A%#B%####'), [
    ...ANYWHERE,
    ...texts(
      'I called yesterday about my order, it is §',
      'I forgot my password and my customer number is §',
      'The phone I bought has serial §',
      'Call me when parcel § ships',
      'My ticket for the password problem is §',
      '密码忘了，订单号是§',
      '手机还没到，快递单号§',
    ),
  ]),
  ...ordinary(
    'remark on a password or key',
    () => oneOf('wrong|expired|too short|not accepted|case-sensitive|12 characters|OK'),
    [
      ...texts(
        'My password for the shop is §',
        'It says the password I typed is §.',
        'The API key on our account is §',
        'Password for the second user: §',
        '系统提示密码状态是 §',
      ),
    ],
  ),
  ...ordinary('technical text', () => shaped('ERR_%###|v%.%#.%|HTTP/1.1|SHA-256|iOS1%|0x8007####|AES256-GCM'), [
    ...ANYWHERE,
    ...texts(
      'The error on the password page is §',
      'Password reset fails with §',
      'The password hash we use is §',
      'The key difference between them is §',
      'Password field is broken since §',
      '修改密码时报的错是§',
    ),
  ]),
];

export const heldOutExamples = (): Example[] => EXAMPLES;
