// The words by which a text speaks of a credential. No list has them all, so some values are doubted without one.

import { lazy } from '../memo.ts';
import type { Span } from '../text/text-file.ts';
import { wordFinder } from './word-finder.ts';

/**
 * What a name's value looks like. People choose a `password`, a `phrase` has several words, a `code` is digits, a `key` is
 * generated, and a `login` is followed by a user and a password.
 */
export type NameKind = 'phrase' | 'password' | 'code' | 'key' | 'login';

export interface Name extends Span {
  kind: NameKind;
}

const WORDS: Record<NameKind, string> = {
  phrase: `*pass phrase~, seed phrase, seed words, recovery phrase, recovery words, secret phrase, backup phrase, mnemonic,
    wallet seed, wallet words, phrase secrète, phrase de passe, frase secreta, frase semilla, кодовая фраза, 助记词, パスフレーズ`,
  password: `*password~, *passwd, pwd, pw, psw, pswd, psk, pass, *passwort~, *kennwort~, *wachtwoord~, mot de passe,
    mdp, contraseñ~, contrasen~, senha~, palavra passe, parola, parolă, *lösenord~, *passord~, *adgangskode~, kodeord~,
    *salasan~, hasł~, haslo, hesl~, geslo, lozink~, jelsz~, şifre~, sifre~, parool~, slaptažod~, lykilorð, cyfrinair,
    kata sandi, kata laluan, sandi, mật khẩu, mat khau, nenosiri, nywila, парол~, лозинк~, κωδικ~, סיסמ, كلمة المرور,
    كلمة السر, كلمة مرور, رمز عبور, گذرواژه, पासवर्ड, পাসওয়ার্ড, รหัสผ่าน, 密码, 密碼, 口令, パスワード, 合言葉, 비밀번호, 비번, 암호,
    패스워드, security answer, maiden name, secret word, code word, magic word, community string, wifi key, wpa key, network key`,
  code: `pin, pin code, *passcode~, pass code, otp, totp, cvv, cvc, puk, combination, access code~, door code~, gate code~,
    alarm code~, safe code, lock code, unlock code, unlock pattern, opens with, unlocks with, entry code, keypad, security code~, verification code~, recovery code~,
    backup code~, secret code~, 2fa code~, with code, with the code, code for, code to, geheimzahl, zugangscode, türcode, toegangscode, digicode, code secret, code d'accès,
    código de acceso, código de acesso, codice di accesso, пин, код доступа, 验证码, 驗證碼, 暗証番号, 인증번호`,
  key: `key, keys, *apikey, *secret, secrets, *token, tokens, bearer, authorization, auth, cookie, *schlüssel~,
    *schluessel~, *geheimnis~, *sleutel~, clé, clef, jeton~, clave~, llave~, secreto, chave~, segredo, chiave, segreto, *nyckel~,
    *nøgle~, *nøkkel~, *avain, klucz~, klíč~, kľúč~, ključ~, *kulcs~, cheie, cheia, anahtar~, kunci, khóa, khoá, ключ~, токен~, секрет~,
    κλειδί, מפתח, مفتاح, کلید, कुंजी, टोकन, คีย์, 密钥, 密鑰, 秘钥, 私钥, 金鑰, 令牌, キー, 鍵, トークン, シークレット, 키, 토큰`,
  login: `login~, log in, logs in, logged in, log into, sign in, signs in, signed in, sign into, credential~, creds,
    authenticate~, wi fi, wlan, username, zugang, zugangsdaten, anmeld~, einlogg~, inlog~, identifiant~, connexion, credencia~, credenziali,
    iniciar sesión, inicia sesión, логин~, 登录, 登入, 账号, ログイン, 로그인`,
};

/** The keys of maps, caches and tables, and those that are made to be handed out. */
const NO_CREDENTIAL =
  /(?:cache|primary|foreign|sort|partition|idempotency|file|object|row|public|pub|host|dedupe?|unique|project|issue|lookup|hot)[-_ ]?key/iy;

const findNames = lazy(() => wordFinder(WORDS));

/** In order. */
export function namesIn(text: string): Name[] {
  return findNames()(text).filter(({ start, end }) => {
    const before = text.slice(Math.max(start - 24, 0), start);
    const lead = /[A-Z]?[a-z]+[-_ ]?$|[A-Z]+[-_ ]$/.exec(before)?.[0] ?? '';
    NO_CREDENTIAL.lastIndex = start - lead.length;
    if (NO_CREDENTIAL.test(text) || /\[REDACTED:[a-z\d-]*$|\$[{(]?$|etc\/$|(?:exit|fail)\w* $/.test(before))
      return false;
    return !/^(?:[Pp]ass|PASS|PWD)$/.test(text.slice(start, end)) || isAssigned(before, text.slice(start, end + 4));
  });
}

/** "Pass" is far more often a verb or a test's result, and `PWD` a folder. */
function isAssigned(before: string, rest: string): boolean {
  if (/^\w+["']?=/.test(rest) || /_$|\buser(?:name)?\b[\s\S]*\W$/i.test(before)) return true;
  return /^pass["']?:/.test(rest) && !/[a-z] $/i.test(before);
}
