"""What is masked stands between « and », after its kind."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_ssa.dialogues import Dialogue, Turn
from rasa_ssa.dialogues.masking import find, mask, mask_dialogue, mask_secrets

MARK = re.compile(r"«(\w+):(.*?)»", re.DOTALL)

MASKED = """
my card is «card:4111 1111 1111 1111» thanks
«card:4111111111111111»
charged twice on «card:5555-5555-5555-4444» 12/27 cvv «password:123»
«card:4242 4242 4242 4242» 12 27
amex «card:3782 822463 10005»
card no «card:4111 1111 1111 1112» was declined
order 88123 «card:4012.8888.8888.1881»
我的卡号是«card:6212262201023557228»，请退款
カードは«card:４１１１　１１１１　１１１１　１１１１»です
بطاقتي «card:٤١١١١١١١١١١١١١١١»
refund to «iban:DE89 3704 0044 0532 0130 00» please
«iban:gb82west12345698765432» is mine
IBAN «iban:NL91 ABNA 0417 1643 01» and nothing else
«iban:FR14 2004 1010 0505 0001 3M02 606»
write to «email:jo.o'neil+shop@mail.example.co.uk».
邮箱是«email:13800138000@qq.com»谢谢
it's «email:jo dot smith at gmail dot com»
<«email:zoë@example.de»>
«phone:+44 7911 123456»
call me on «phone:(415) 555-2671» after 5
«phone:415-555-2671» or «phone:1-800-555-0199»
about order 5512345678, ring «phone:07911 123456»
my number is «phone:555-0134»
请打«phone:13812345678»联系我
«phone:138 1234 5678»
Rückruf unter «phone:030/12345678» bitte
«phone:06 12 34 56 78»
«phone:090-1234-5678»までお願いします
«phone:010-1234-5678»로 연락주세요
«phone:8 (916) 123-45-67»
«phone:(11) 91234-5678»
«phone:0049 151 23456789»
tel:«phone:4155552671»
my password is «password:hunter2».
My password is «password:sunshine» and it fails
password: «password:Tr0ub4dor&3!»
the password for «email:jo@example.com» is «password:s3cret»
I changed my password to «password:Summer2024» yesterday
I forgot my password, I think it was «password:Rex_2019» or «password:Rex_2020»
password is "«password:blue horse staple»"
my passphrase is «password:purple monkey dishwasher»
«password:hunter22» is my password
user jo pass «password:x9!kfjw2»
/login{"password": "«password:abc»"}
login jbaker, password «password:liverpool»
I changed the password to «password:sunshine» but it fails
The password you sent, «password:5wsdcc21D7», is refused
账号xiaoli密码«password:woaini»
my PIN is «password:4821»
my PIN is «password:4 8 2 1», and the 2fa code «password:482 913»
my password's «password:Summer2024!»
my login is «email:jo@example.com» / «password:Hunter22!»
I tried «password:Hunter22» and «password:Hunter23» as password
I typed «password:Hunter22» for the password
I keep typing «password:Bluebird88» but it says wrong password
输入«password:lina1990»提示密码错误
the temporary password you gave me («password:Xk29-ppq7») fails
the code you texted me is «password:552901»
I got an SMS with the code «password:771903» for order 10482733
I went from «password:Rocky2015» to «password:Rocky2016» and neither password works
账号«phone:13812345678»密码«password:abc123»
my passcode's «password:904417»
the password that I chose was «password:chocolate» and now it is locked
I put «password:Kestrel_77» in the password box
log in for me, «email:jo@example.com» «password:Falcon#2291»
«card:4111 1111 1111 1111» 11/28 «password:417»
«phone:+49 1512 3457280»
用«password:Wang1988»这个密码登不进去
卡背面三位数是«password:392»
der Bestätigungscode ist «password:771204»
el código de verificación es «password:660412»
код из смс «password:4471»
邮箱 «email:li.na#163.com»
Password: «password:correct horse battery staple»
«card:4111\u200b1111\u200b1111\u200b1111» or «card:4111*1111*1111*1111»
«email:jo@gmail,com», «email:jo @gmail.com» or ?to=«email:jo%40example.com»
«phone:+52 1 55 1234 5678»
我的密码是«password:abc123»，登不上
密码改成了«password:Qq123456»还是不行
mi contraseña es «password:mariposa»
Mein Passwort lautet «password:Sommer!23»
mon mot de passe c'est «password:soleil75»
minha senha é «password:flamengo10»
la mia password è «password:juventus»
mijn wachtwoord is «password:fiets123»
мой пароль «password:qwerty»
パスワードは«password:sakura123»です
비밀번호는 «password:love1004»입니다
كلمة المرور هي «password:Ahmed123»
my password is «password:butterfly»
my password is «password:sterling»
password: «password:alfred», can you check?
«password:sunshine» is my password, why won't it work
PIN no. «password:4821» was declined
my passcode was «password:000000» then I changed it to «password:159357»
log in with admin:«password:hunter22»
the wifi key is «password:a8f3k2m9»
«card:4111111111111111»/0529/«password:123»
Мой пароль — «password:ромашка»
пароль "«password:солнышко»" не подходит
كلمة المرور: «password:حبيبتي»
我的密码是“«password:芝麻开门»”
"""
KEPT = """
my password is silly
my password is expired
my PIN was blocked, and the password is missing
my password is driving me mad
my password is apparently wrong
what is my password
where is my password
my api key is missing
login error:E50012
I log in with https://example.com:8443
I log in as usual:nothing happens
пароль: неверный
Пароль - не помню
пароль сбросить нельзя
提示密码“错误”
follow us @example.com
the discount code you sent, 882731, has expired
I received error code 500123
you sent no code for order 10482733
der Bestätigungscode ist HM4X29QZ
I forgot the password I used, it is annoying
取件码是882913
on Windows10 my password fails, username Jonas1984
the password for Report2024.pdf
I keep typing Bluebird88 in the search box
I entered AB12345678 and it asked for a password
my password fails (error 0x80070005), also on the app (v2.14.1)
order#163 is late
order 10482733 for the password manager
the login page https://example.com/login2024 is down
my password is not accepted anywhere today
my order number is 4155552671
order #13812345678 has not come
order 112-1234567-1234567
订单号：13812345678
订单号是4111111111111111
tracking 9400 1118 9922 3197 4284 90
1Z999AA10123456784
ORD-4155552671
where is 1234567812345678
Bestellnummer 0301234567
on 2024-01-31 14:05 I paid 1 299.00 and $4155552671
from 31.01.2024 to 05.02.2024
my ip is 192.168.100.200
sizes 36 38 40 42 44
look at example.com, @support
my password is wrong
my password is not working
The password is case-sensitive?
my password is being rejected since 2023
I forgot my password, my username is jo1984
password reset for order 12345678
I reset my password 3 times on iPhone15
the password must be 8-20 characters
my boarding pass is missing
密码是多少？订单号是12345678
我忘记密码了，账号是abc123
mi contraseña es incorrecta
Mein Passwort ist abgelaufen
mon mot de passe est refusé
пароль не подходит
mijn wachtwoord is opeens ongeldig
le mot de passe est introuvable
I need a password to connect
wrong username and password combination
my login needs a password reminder
パスワードを忘れました
"""


@pytest.mark.parametrize("marked", MASKED.strip().splitlines())
def test_personal_data_is_masked_whole_and_once(marked):
    masked = mask(MARK.sub(r"\2", marked))
    assert masked == MARK.sub(r"[\1]", marked)
    assert mask(masked) == masked


@pytest.mark.parametrize("marked", MASKED.strip().splitlines())
def test_an_agent_still_sees_how_to_reach_and_refund_the_customer(marked):
    expected = MARK.sub(lambda one: f"[{one[1]}]" if one[1] in ("card", "password") else one[2], marked)
    assert mask_secrets(MARK.sub(r"\2", marked)) == expected


@pytest.mark.parametrize("text", KEPT.strip().splitlines())
def test_order_numbers_and_talk_about_passwords_are_kept(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    ("previous", "marked"),
    [
        ("What is your password?", "«password:sunshine»"),
        ("Thanks. Please enter your PIN.", "sure, it's «password:4821»"),
        ("请输入您的密码", "«password:abc123»"),
        ("Wie lautet Ihr Passwort?", "es ist «password:sonnenblume»"),
        ("Your password?", "«password:sunshine» i think"),
        ("We've texted you a code. What is it?", "«password:902 216»"),
        ("We've texted you a code. What is it?", "wait, order 10482733"),
        ("Please enter your 5-digit zip code.", "94107"),
        ("Назовите ваш пароль", "«password:солнышко»"),
        ("Назовите ваш пароль", "забыла"),
        ("Did you reset your password?", "I set it to «password:Summer2024» yesterday"),
        ("Did you change the delivery?", "I set it to 10:30am"),
        ("What is your password?", "seriously"),
        ("What is your password?", "«password:fishing»"),
        ("What is your password?", "checking"),
        ("What is your password?", "not sure why you are asking"),
        ("What is your password?", "I think so"),
        ("What is your password?", "I don't know"),
        ("What is your password?", "no"),
        ("What is your password?", "/cancel"),
        ("Did you try to reset your password?", "pathetic"),
        ("My PIN is 1234", "Your balance is 9927"),
        ("Anything else?", "Jo Baker\n«phone:201-555-8138»"),
        ("What is your order number?", "4155552671"),
        ("What is your phone number?", "«phone:55501342»"),
        ("Which card was it?", "«card:4111111111111112»"),
    ],
)
def test_the_question_shows_what_the_answer_is(previous, marked):
    assert mask(MARK.sub(r"\2", marked), previous) == MARK.sub(r"[\1]", marked)


def test_a_dialogue_is_masked_with_each_question():
    texts = [("server", "Your password?"), ("customer", "one moment"), ("customer", "hunter2")]
    masked = mask_dialogue(Dialogue("a", tuple(Turn(*one) for one in texts)))
    assert [turn.text for turn in masked.turns] == ["Your password?", "one moment", "[password]"]


PIECES = [
    "password",
    " is ",
    "密码",
    "4111 ",
    "1111",
    "-",
    "+",
    "(",
    "@",
    "a.bc",
    "DE89",
    '"',
    "\0",
    "²",
    "٤",
    "\n",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_findings_never_overlap(text):
    edges = [edge for one in find(text, text) for edge in one[:2]]
    assert edges == sorted(edges)
