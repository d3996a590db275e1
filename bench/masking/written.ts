// Made-up texts, model-written and model-labelled. The masking rules were tuned on them.

const HEX = '7c1e94ab02d85f36c9e0b4a17d2f6835';
const MIXED = 'Zq4vTn81LxWc0RbM7yKd2HsJ';

/** Each value with the part of it that must not survive. In a text, that part is between « and ». */
export const PRIVATE: unknown[] = [
  ...`Write to «mara.okafor»@fastmail.com please
From: "Li" <«li_na88»@163.com>
cc «j.o'neill»@ucd.ie, thanks
mailto:«ops+eu»@shop.example.co.uk?subject=hi
https://app.test/reset?user=«tomasz»%40wp.pl&next=1
Schreiben Sie an «jürgen»@müller-bau.de
пишите «ivan.petrov»@почта.рф
我的邮箱是«wangfang»@qq.com请回复
邮箱 «zhaolei99»#163.com
«sam.reed» [at] posteo [dot] net
«kreed»(at)uni-bonn.de
it is «priya.n» at gmail dot com
«priya88» @ outlook.com
my email is «bobby» at yahoo.com
«ANA.LIMA»@EMPRESA.COM.BR
«lena»&#64;web.de
You can reach me on «2024561414» after five
Ring me back on «02079460321»
Mobile (work): «07700900461»
my cell number changed to «6465550917»
«3129876543» is my new number
Call «212-736-5000» ext. 14
Office «312.744.5000»x301
Ana «(702)7317110»
Ana «(702) 731-7110»
Joe «1-800-356-9377»
Joe «702/731-7110»
Joe «702 - 731 - 7110»
Thanks, Uwe «+49 (0)30 2273-2152»
«+4930227321» bitte
«(+34) 612 34 56 78» gracias
«+33 1 42 68 53 00»
«+91-98203-45671»
«+1.7027317110»
«0044 20 7946 0321»
Fon «089/2180-3156»
Telefon: «089 / 21803156»
Cordialement «01.42.68.53.00»
Obrigado «(11) 91234-5678»
Спасибо «8 (495) 123-45-67»
Regards, Asha «98203 45671»
山田 «090-1234-5678»
김민수 «010-2345-6789»
Cheers «07700 900461»
Cheers «07700900461»
Mi teléfono es «612345678»
WhatsApp «85291234567»
phone 7027317110 or «7027317111»
我的手机号码换成了«15912873645»
请打«186 1287 3645»
座机«021-64871234»
联系电话：«64871234»
«１５９１２８７３６４５»
I paid with «5555555555554444» yesterday
charged twice for my order «4242424242424242»
«4242-4242-4242-4242» exp 09/29
«4242  4242  4242  4242»
«5105 - 1051 - 0510 - 5100»
Amex «3714 496353 98431»
my card ending wrong, card no. «4000123412341235»
Visa «4222222222222»
银行卡号是«6217001210024455220»
«6011.1111.1111.1117»
IBAN DE«89 3704 0044 0532 0130 00» BIC COBADEFF
pay to GB«29NWBK60161331926819»
BE«68 5390 0754 7034» BIC GKCCBEBB
SSN «219-09-9999»
my social security number is «219099999»
ssn: «219.09.9999»
身份证«44030419880612003X»
«110105 1949 1231 002X»
GROQ_KEY=«${HEX}»
export MAILGUN_SECRET="«${HEX}»"
SECRET_KEY_BASE: «${HEX}»
the token was «${MIXED}»
x-api-key: «${MIXED}»
apiKey => '«${MIXED}»'
my key - «${HEX}»
Authorization: Bearer «${MIXED}.${MIXED}»
Endpoint=sb://a.test/;SharedAccessKey=«${MIXED}+/${MIXED}=»;
client_secret=«Ab3~${MIXED}»
https://a.test/blob?sv=1&sig=«${MIXED}»
xai-«${MIXED}»
shpat_«${HEX}»
AKIA«Q7XN2LMD4RTB6WYC»
bot «7012345678:AA${MIXED}abcdefghi»
https://hooks.slack.com/services/«T01AB2CD3/B04EF5GH6/${MIXED}»
密钥是«${MIXED}»
postgres://app:«s3cr3tpw»@db:5432/shop
password: «Tr0ub4dor&3»
my password is «hunter22» and it fails
DB_PASSWORD=«hvTqLwoRxbnK»
I changed the token to «${MIXED}»
M: «612 345 678»
Asha «098203 45671»
Merci «0612345678»
old card «4222222222222»
密码是«abc12345»
my password for the portal is «Blue42sky»
The password that you sent me in the e-mail of last Friday was «k7Rw2pQz».
the password for the shared finance mailbox at our Berlin office is «winter#2026»
Password for portal.example.com: «sunshine»
password (VPN) = «n0t-4-you»
The password for my account is still «739184»
I reset the password of the guest network to «open-sesame-now»
I forgot my password, but it was «hunter22» I think
We changed the password. The new one is «Xy12!abc»
My password has always been «Rex2009»
the password for the archive is "«red fox runs»"
«Blue42sky» is my password
Mon mot de passe pour le site est «Soleil2026»
我的密码在官网上是«abc12345»
门户网站的密码已经改为«Qw12345!»了
密码（旧）：«li880612»
密码忘了，好像是«wang1990»
wifi密码就是“«red fox runs»”
The secret for the billing webhook is «${MIXED}»
our token in production was «${HEX}»
I pasted the API key from my notes «${MIXED}» and got a 401
令牌我换成了«${MIXED}»
Forgot the password for my account: «0151 2345 6789»
Joignable au «702 731 711»
My number is «0712.425075»
Give me a ring tonight on «7027317110»
Call me after 5pm on «7027317110»
I can be reached at «7027317110»
The mobile number linked to my account is «7027317110»
Phone (evenings only): «7027317110»
I lost my phone, the new number is «7027317110»
Send an SMS to «7027317110»
我的电话下周起改成«64871234»
验证码请发到«64871234»`.split('\n'),
  `# -----BEGIN PRIVATE KEY-----\n# ${MIXED}\n# «${HEX}»\n# -----END PRIVATE KEY-----`,
  `-----BEGIN OPENSSH PRIVATE KEY-----\n${HEX}\n«${MIXED}»`,
  { phones: ['7027317110', '«7027317111»'] },
  { customer: { phone: { work: '«7027317110»' } } },
  { mobilePhone: '«7027317110»' },
  { tel_1: '«7027317110»' },
  { billing_phone_number: '«7027317110»' },
  { caller: '«7027317110»' },
  { card: { number: '«4000123412341235»' } },
  { secrets: { prod: `«${HEX}»` } },
  { accessToken: `«${MIXED}»` },
  { passwordForPortal: '«c0rrect-horse»' },
  { emergency_contact: '«7027317110»' },
  { phone_of_tenant: '«7027317110»' },
  { db_password: '«c0rrect-horse»' },
];

/** Values that masking must leave as they are. */
export const ORDINARY: unknown[] = [
  ...`We are parked at +48.8584 +2.2945
GPS +51.507351, -0.127758
position +35.68950 139.69171
Revenue grew by +2 450 300.75 this year
a change of +12 345 678 since May
up by +3 518 204 977,40
up by +681.529.323
delta +1 204 330,50 €
a total of 250 300 4000
转账15812345678元
file of 13958643712 bytes
3 + 4512345678 overflows
at Module.load@vendor.chunk.js:88:12
render@main.jsbundle:1:2045
handle@worker.py:41
npm i left-pad@1.3.0-beta.next
restart getty@tty1.service
icon@3x.webp is blurry
y = x@weights.transpose()
git@gitlab.com:team/app.git
My account at gmail.com is locked
Meet @ noon at the office
Part number 310-555-2368 is sold out
Model KX-702-731-7110
item 702-731-7110-B
serial no. 15912873645
产品型号 15912873645
ISBN 978-0-306-40615-7
EAN 4006381333931
barcode 4901234567894
IMEI 490154203237518
My phone serial is 35209900176
My phone bill was 1250075 rupiah
The phone I ordered, order 77123456, is late
My iPhone 15 shows error 40130021
The API call took 1250345 ms
the call on 2026-03-14 dropped
Call me on 14.03.2026 10:30
call between 09.30-11.45
contact from 192.168.10.254
Tracking 9400 1000 0000 0000 0000 00
Order #4242424242424242
Order no. 702-731-7110
Invoice 2026-000123456
ref 219-09-9999
ZIP 02134-1234
01.02.2026 10.30
03/04/2026 0930
from 2019-2026
Windows 10.0.19045.3803
Chrome/126.0.6478.127
epoch 1773480600123
commit ${HEX}
request 3f2b8c1e-9d4a-4e7b-b6c5-0a1d2e3f4a5b failed
cache_key=${HEX}
Idempotency-Key: ${HEX}
nextPageToken=${MIXED}
token ETH-USDT-SWAP-20270326
key: PLATFORM-20481234
missing key checkout.summary.totalLabel
the key CustomerAccountNumber is absent
token: refresh_token_expired_error
sk-learn-compatible-estimators
My password is incorrect
The password is 8-character minimum
postgres://app:\${DB_PASSWORD}@db/shop
gift card 6006491234567890123
Flight LH4520 1234 5678
scores 10 20 30 40 50
pi is 3.14159265358979
Mobile users reached 1200000
Sales reached 3 996 625 in May
The campaign reached 48120375
We contacted 1250075 customers
Mobile: 1250075 users
Automobiles: 1250075
Our number of orders is 1250075
The price of my phone in Jakarta is 12499000
Mobile traffic peaked at 1250075
电话回访了 1250075 人
手机用户数是1250075
My password for the portal is wrong
The password for the portal is case-sensitive
The password reset code is A1B2C3D4
The password page says "Invalid credentials"
I type my password and the message is "Try again later"
I forgot my password and my order is A1234567
My password is refused with error: AUTH4031
My password stopped working after the update to iOS17.2
The password for the app was 2026-03-14's problem
Changed my password on Android: v12.4.1
I need a password for this site: shop.example.com
rules: { password: { hint: 'eight or more' } }
密码不对，错误码是E10023
密码重置链接是abc123def
密码忘了，用户名是wang1990
the cache key for the home page is ${HEX}
The key point of the commit is ${HEX}
my token expired and the request id is ${HEX}`.split('\n'),
  { call: { duration_ms: 12503450 } },
  { contact: { id: 48812345 } },
  { contact_id: '48812345' },
  { phone: { price: 1299900 } },
  { phone_verified_at: 1773480600 },
  { message_id: '4242424242424242' },
  { order: { number: '15912873645' } },
  { key: 'SUPPORTDESK-00123456' },
  { lat: '+40.712776', lon: '-74.005974' },
];
