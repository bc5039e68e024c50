# Words that show what a number or a string of letters is. All are in lower case.
# In the lists that are searched for, _ is an optional space and * stands for any further letters.

password:  # searched for
  en: password passwords passwd pasword passwort passord passwrd pass_word passcode pass_code passphrase pass_phrase pwd pw
    p/w memorable_word secret_word 2fa_code mfa_code two_factor_code authentication_code authenticator_code
    pin pin_code pin_number cvv cvv2 cvc cvc2 security_code otp verification_code sms_code one_time_code access_code
    auth_code login_code digits_on_the_back code_you_sent code_you_texted code_you_emailed code_i_received code_i_got
    pin_no. digits_on_the_front wifi_key wi_fi_key api_key secret_key access_token
  zh: 密码 密碼 口令 验证码 驗證碼 安全码 校验码 短信码 动态码 背面三位 背面的三位 背面后三位
  es: contraseña contrasena contrasenia clave nip código_de_seguridad código_de_verificación codigo_de_verificacion código_de_acceso
  de: "*passwort *kennwort geheimzahl prüfziffer sicherheitscode verifizierungscode einmalcode zugangscode"
  fr: mot_de_passe mdp code_secret code_confidentiel cryptogramme code_de_vérification code_de_sécurité code_de_validation code_d'accès
  pt: senha palavra_passe código_de_segurança código_de_verificação codigo_de_verificacao código_de_acesso
  it: parola_d'ordine codice_segreto codice_di_sicurezza codice_di_verifica codice_di_accesso
  nl: "*wachtwoord paswoord verificatiecode beveiligingscode toegangscode inlogcode"
  ru: парол* пин пин_код проверочный_код кодовое_слово
  ja: パスワード 暗証番号 パスコード セキュリティコード 認証コード 認証番号
  ko: 비밀_번호 비번 패스워드 암호 인증_번호 인증_코드 보안_코드
  ar: كلمة_المرور كلمة_السر كلمه_المرور كلمه_السر كلمة_مرور* كلمة_سر* الرقم_السري رقمي_السري الرمز_السري الباسورد باسورد* الباسوورد
    وكلمة_المرور وكلمة_السر بكلمة_المرور والباسورد رمز_التحقق كود_التحقق رمز_الأمان

# As often something else ("boarding pass"), so only an unmistakable password counts after them.
password_perhaps:  # searched for
  en: pass
  de: tan

# A short number is a one-time code if a message has a word of the first two lists, and none of the third.
code:  # searched for
  en: code
  es: código codigo
  de: bestätigungscode
  it: codice
  ru: код
  ja: コード
  ko: 코드
  ar: رمز الرمز كود الكود
texted:  # searched for
  en: sms text texted sent emailed e_mailed received digit digits authenticator
  es: enviado enviamos enviaron recibí llegó dígitos
  de: geschickt gesendet bekommen erhalten *stellig* bestätigungscode
  fr: envoyé reçu chiffres
  pt: enviaram recebi chegou
  it: inviato ricevuto arrivato cifre
  nl: gestuurd ontvangen gekregen *cijferig*
  ru: смс пришёл пришел отправ* присла* подтверждения
  ja: 届い 送信 桁 確認コード
  ko: 문자 자리
  ar: رسالة الرسالة أرسلنا وصلني
public_code:  # searched for
  en: zip post postal area sort error discount promo* coupon voucher gift booking confirmation reference tracking product
    item pickup collection return status exit source
  es: postal descuento reserva seguimiento promocional
  de: fehler* rabatt* gutschein* buchung*
  fr: erreur réduction réservation suivi
  pt: erro desconto rastreio rastreamento
  it: errore sconto prenotazione
  nl: fout* korting* boeking*
  ru: ошибк* скидк* брон* получени*
  ja: エラー クーポン 予約
  ko: 오류 쿠폰 할인 예약
  ar: خطأ خصم الخصم الحجز

# "My login is jo / hunter2"
login:  # searched for
  en: login logins log_in sign_in credentials creds
  de: zugangsdaten
  es: credenciales
  fr: identifiants

# "I keep typing hunter2, but it says wrong password"
typed:  # searched for
  en: type typed typing enter entered entering tried trying put putting says
  zh: 我用 输入 输入了 输入的是 输的是 输了 试了

# "I changed it to hunter2", in a message about a password or in the answer to one
set_it:  # searched for
  en: changed_it_to set_it_to reset_it_to updated_it_to set_it_as

# "On Windows10 my password fails"
place:
  en: on in with using under via since for my
  de: auf unter mit

# "I typed hunter2 as my password"
as:
  en: as for
  zh: 这 当 做 作
  es: como
  de: als
  fr: comme
  it: come

# Whatever follows "password" and one of these is the password, unless it is an ordinary word.
is:
  all: ": = ： - – — -> =>"
  en: is was are it's its 's
  zh: 是 为 為 成
  es: es era
  de: ist lautet war lautete
  fr: est était c'est c'était
  pt: é eh
  it: è e'
  nl: luidt
  ru: это был
  ja: は が を
  ko: 는 은 가 를 을
  ar: هي هو

# What follows these is the password only if it looks like one.
leads_to:
  en: to as be tried try typed entered use used using like from
  zh: 了 的 用 入 试 换 改
  es: a por como puse
  de: auf zu in mit
  fr: en par
  pt: para pra
  nl: naar
  ru: на ввожу
  ko: 로
  ar: إلى الى

# These may stand between "password", "is" and the password.
aside:
  en: now still just actually currently simply literally probably definitely also always set maybe
  es: actual ahora nueva anterior temporal
  de: jetzt doch übrigens immer noch
  fr: actuel maintenant toujours bien temporaire
  pt: atual agora nova antiga
  it: attuale ora adesso nuova vecchia temporanea
  nl: nu nog steeds gewoon
  ru: мой у меня такой теперь сейчас
  ar: الخاصة الخاص بي الجديدة الحالية حقي

# "The password that I chose is …"
which_one:
  en: that which i i've we you use used set chose picked created made have had typed entered tried got gave sent me to be
  es: que uso puse tengo
  fr: que j'utilise j'ai mis choisi
  pt: que eu uso usei coloquei
  it: che uso ho messo scelto
  nl: dat ik gebruik

# Around a plain word that answers "What is your password?".
hedges:
  en: ok okay sure yes yeah um i think guess believe should be maybe probably try tried used

# "The password for my account is …"
owner:
  en: for of on
  es: de del para
  de: für fürs vom von zum
  fr: du pour
  pt: da do
  it: per della di dell'account
  nl: voor van
  ru: от для к
  ar: لحسابي للحساب

# "I forgot my password, my username is …": what follows is not the password.
other_detail:  # searched for
  en: user username user_name login id account email e_mail mail address name number phone order code error problem issue version
  zh: 账号 帐号 账户 用户名 邮箱 订单 单号 手机 电话 错误码
  es: usuario correo cuenta pedido número
  de: benutzer* nutzer* konto *nummer bestellung fehler*
  fr: identifiant compte commande numéro
  pt: usuário utilizador conta encomenda
  it: utente ordine numero
  nl: gebruikersnaam bestelling
  ru: логин почта заказ* номер ошибк*
  ja: ユーザー 注文 メール 電話 エラー
  ko: 아이디 주문 이메일 전화
  ar: المستخدم الطلب طلبي البريد

# "I changed my password to …" states one, and "I need a password to …" does not.
sets:  # searched for
  en: chang* set reset updat* switch* new
  es: cambi* nueva
  de: änder* geändert neues
  fr: nouveau
  pt: mud* alter* troqu* nova
  it: nuova
  nl: nieuw* verander* gewijzigd
set_to:
  en: to as
  es: a
  de: auf
  fr: par
  pt: para
  nl: naar

# A password of plain words is followed by nothing, by punctuation or by one of these.
next_clause:
  en: and but or so please pls plz thanks thank thx i i'm i've it it's its can could why what if btw lol with all no my for ok
    now which though when because
  es: y pero o por gracias
  de: und aber oder bitte danke
  fr: et mais ou merci
  pt: e mas
  it: ma grazie
  nl: en maar

# The endings of words that describe a password. Not -ly: butterfly and emily are common passwords.
describing_endings:
  en: ed ing
# By itself, a word with such an ending is a password, like sterling or alfred, unless it begins with one of these.
describing_stems:
  en: accept activat allow annoy approv attach autofill banned block bored boring break bug cach cancel censor chang check clear coming
    complicat compromis confirm confus connect copi correct corrupt crack crash creat damag deactivat declin delet deni
    disabl disappoint disclos display embarrass enabl encrypt enter eras exceed expir expos fail fix flag forc freez
    frustrat generat glitch guess hack hash hijack ignor includ infuriat invalidat irritat kidd leak limit link list load
    lock look mask match mess miss misspell mistyp mix modifi need outdat past pend phish prefill print protect provid
    pwn recogni recover refus register reject remember remov renew replac request requir reset restor restrict reus
    reveal revok sav scrambl screw secur shar show stor stuff suspend switch sync think truncat try typ unblock unchang unlock unrecogni unsupport unus unverifi updat used
    validat verifi wait wip work
other_describing_endings:
  es: mente ada ida able ible
  de: lich ig iert bar
  fr: ment é ée
  pt: ável ível
  it: ata ita uta abile ibile
  nl: lijk baar eerd

asks:  # searched for
  en: what what's which enter re_enter type provide send tell give share confirm input choose need have state repeat
  zh: 什么 多少 输入 提供 告诉 告知 发 确认
  es: cuál introdu* ingres* escrib* indi* dime dígame proporcion*
  de: wie_lautet wie_ist was_ist geben gib nennen nenn eingeben
  fr: quel saisi* entre* indique* donne*
  pt: qual digite insira inform* diga
  it: inseris* inserire dimmi digit*
  nl: wat_is voer geef vul
  ru: какой введи* назови* укажи* напиши* сообщи*
  ja: 入力 教え 何
  ko: 입력 알려 무엇 뭐 말씀
  ar: ما أدخل ادخل إدخال اكتب

# What people say about a password, or in answer to a question about it.
ordinary:
  en: a an the and or but so if then than because that this these those there here it it's its i i'm im i've me my mine we our
    you your yours he she his her they them their what what's which who why how when where not no nope nah none never nothing
    yes yeah yep yup ok okay sure fine good great bad right wrong correct incorrect invalid valid too very really quite pretty
    super way much more less most only even ever already again anymore also all any some something anything everything one two
    four six eight in on at to for of from with without by as about into over under up down out off is isn't isnt was wasn't
    be been are do does doesn't doesnt did didn't didnt don't dont can can't cant cannot could will won't wont would should
    must may might has have had get gets got need needs want please pls plz thanks thank thx sorry hi hello hey help cancel
    stop skip back wait agent human person idk dunno unknown forgot forgotten forget lost gone stolen broken hidden written known
    sent set reset change same different new old long short weak strong simple easy hard complex secure insecure safe unsafe
    private personal secret confidential blank empty null true false optional mandatory necessary case sensitive temporary
    unique similar identical visible available unavailable unacceptable unreadable useless stupid ridiculous crap shit rubbish
    garbage terrible awful nonsense impossible possible important fun due good-to-go stuck inactive active dead like kind sort
    just still now always somewhere online okay done work works fail fails error link page field prompt manager recovery
    setup coz hmm okie password username email user login root sudo admin's default app wifi gmail google apple enough twice once else well
    somehow often sometimes neither either both another other such whatever last first next go see use try enter type click
    hint silly ugly faulty likely unlikely actually apparently certainly clearly completely currently definitely exactly finally
    honestly literally obviously possibly probably seriously simply suddenly totally unfortunately usually absolutely
  es: el la los las un una mi su tu no sí si y o pero que muy demasiado incorrecta correcta inválida invalida válida errónea
    mala débil segura corta larga nueva vieja antigua igual diferente obligatoria necesaria privada secreta rechazada bloqueada
    caducada gracias hola vale lo de del para por con en imposible importante esta esa otra
  de: der die das ein eine mein meine nicht nein ja und oder aber zu sehr falsch richtig korrekt ungültig gültig abgelaufen
    gesperrt weg sicher unsicher neu alt schon leider angeblich wieder vergessen geändert danke bitte hallo mir ich es kein keine
    geheim erforderlich leer definitiv wohl auch seit bei im nur viel ganz gleich unbekannt blockiert gespeichert
  fr: le la les un une mon ma pas non oui et ou mais trop très incorrect correct invalide valide faux bon mauvais expiré bloqué
    refusé perdu oublié erroné obligatoire merci bonjour je il ne déjà encore pourtant plus faible court long quoi vide requis ce
  pt: o os uma um minha meu não nao sim e mas muito errada incorreta correta certa expirada fraca obrigatória obrigado obrigada
    olá essa mesma sempre
  it: il lo mia mio non ma troppo molto sbagliata errata corretta giusta scaduta bloccata valida stata debole grazie ciao
    quella sempre già obbligatoria
  nl: de het een mijn niet nee en maar te fout onjuist juist goed ongeldig verlopen geblokkeerd kwijt vergeten verkeerd
    gewijzigd veranderd bedankt dank ik al weer echt wel geen onbekend zwak verplicht gereset
  ru: неверный неправильный верный правильный старый новый другой прежний слабый ошибка забыл забыла забыт утерян истёк истек
    устарел заблокирован сброшен изменён изменен сбросить восстановить сменить зачем почему какой спасибо отмена оператор
    здравствуйте привет хорошо ладно сейчас минуту секунду подождите нету секрет
  ar: خاطئة خاطئ صحيحة منتهية نسيت نسيتها لماذا شكرا إلغاء الغاء مرحبا لحظة حسنا موظف
  zh: 错误 不正确 不对 无效 过期 已过期 重置 修改
  ja: 無効 エラー 変更 再設定
  ko: 오류 변경 재설정

# Both lists name the number that follows them. "Order" words keep it, and "phone" words mask it.
order:  # searched for
  en: order* ref reference tracking track invoice booking reservation confirmation ticket case serial sku imei isbn ean barcode
    parcel package shipment waybill awb transaction receipt claim policy account_number account_no acct id member* customer_number code
    item product model part po rma pnr voucher coupon port version build error bug pid uid inode size ssn
  zh: 订单 訂單 单子 这单 单号 單號 快递 运单 物流 编号 編號 货号 流水号 序列号 发票 工单 会员号
  es: pedido orden referencia seguimiento factura reserva envío localizador guía código
  de: bestell* auftrag* sendung* rechnung* buchung* kundennummer referenz* paket* vorgang* artikel* serien*
  fr: commande référence réf suivi facture réservation colis dossier
  pt: encomenda referência rastreio rastreamento fatura protocolo
  it: ordine riferimento spedizione fattura prenotazione pratica codice
  nl: bestel* factuur* zending* pakket* klantnummer boeking* kenmerk
  ru: заказ* трек* накладн* счёт счет брон* посылк* артикул отправлени*
  ja: 注文 追跡 伝票 予約 請求書 問い合わせ番号 会員番号
  ko: 주문 송장 예약 배송 접수
  ar: طلب* الطلب* للطلب الشحنة شحنة التتبع الفاتورة الحجز
phone:  # searched for
  en: phone* telephone tel ph mobile mob cell cellphone landline call* ring text sms whatsapp fax reach contact dial hotline
    my_number my_new_number my_no
  zh: 电话 電話 手机 手機 座机 联系 聯繫 致电 拨打 回电 打给 打我 我的号码 微信
  es: teléfono telefono tfno tlf móvil movil celular llam* llám* mi_número mi_numero
  de: telefon* handy* rufnummer mobil* anruf* ruf rufen rückruf* erreich* festnetz* meine_nummer
  fr: téléphone tél portable appel* rappel* joindre joignable mon_numéro
  pt: telemóvel lig* contato contacto zap meu_número
  it: cellulare chiam* richiam* recapito mio_numero
  nl: telefoon* mobiel* bel bellen bereik* mijn_nummer
  ru: тел телефон* позвон* перезвон* звон* мобильн* мой_номер
  ja: 携帯 連絡
  ko: 전화 휴대폰 핸드폰 연락 제_번호
  ar: هاتف* الهاتف جوال* الجوال موبايل* اتصل* الاتصال رقمي واتساب تلفون*
card:  # searched for
  en: card cards visa mastercard amex cc debit credit
  zh: 卡号 卡號 银行卡 信用卡 储蓄卡 借记卡
  es: tarjeta
  de: "*karte *kartennummer"
  fr: carte cb
  pt: cartão cartao
  it: carta
  nl: "*kaart *kaartnummer creditcard*"
  ru: карт*
  ja: カード
  ko: 카드
  ar: بطاق* البطاقة

# These may stand between "order" and its number.
number:  # searched for
  en: number num no nr id is was code
  zh: 号码 号 號 是 为
  es: número numero nº de es
  de: nummer ist lautet
  fr: numéro n est
  pt: é do
  it: è
  ru: номер
  ja: 番号 は
  ko: 번호 는 은
  ar: رقم هو
