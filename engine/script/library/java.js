// The Java classes that scripts can name. The check of a file looks for their names here.

const {text, toBytes, signed, isBytes} = ladle;
const bytesOf = value => isBytes(value) ? toBytes(value) : ladle.encode(value, 'UTF-8');

class File {
  #path;
  constructor(...parts) { this.#path = parts.join('/'); }
  #describe() { return ladle.readAll(ladle.describeFile(this.#path)); }
  #attempt(work) {
    try {
      work(this.#path);
      return true;
    } catch {
      return false;
    }
  }
  toString() { return this.#path; }
  getPath() { return text(this.#path); }
  getAbsolutePath() { return text(this.#describe()[0]); }
  getName() { return text(this.#path.replace(/\/+$/, '').split('/').at(-1)); }
  getParent() { return text(/^(.+)\/./s.exec(this.#path)?.[1]); }
  exists() { return this.#describe().length > 1; }
  isDirectory() { return this.#describe()[1] === true; }
  isFile() { return this.#describe()[1] === false; }
  length() { return this.#describe()[2] ?? 0; }
  lastModified() { return this.#describe()[3] ?? 0; }
  mkdirs() { return !this.exists() && this.#attempt(ladle.createFolder); }
  mkdir() { return this.mkdirs(); }
  createNewFile() { return !this.exists() && this.#attempt(ladle.touch); }
  delete() { return this.#attempt(ladle.deleteFile); }
  renameTo(other) { return this.#attempt(path => ladle.moveFile(path, other)); }
}
File.separator = '/';

class Base64 {
  static encodeBase64String(bytes) { return text(ladle.toBase64(toBytes(bytes))); }
  static encodeBase64(bytes) { return Base64.encodeBase64String(bytes).getBytes(); }
  static decodeBase64(coded) {
    return signed(ladle.fromBase64(ladle.decode(bytesOf(coded))) ?? new Uint8Array());
  }
  encode(bytes) { return Base64.encodeBase64(bytes); }
  encodeToString(bytes) { return Base64.encodeBase64String(bytes); }
  decode(coded) { return Base64.decodeBase64(coded); }
}

class ArrayList extends Array {
  add(item) { return !!this.push(item); }
  get(index) { return index in this ? this[index] : ladle.refuseArgument('get', index); }
  size() { return this.length; }
  isEmpty() { return this.length == 0; }
  contains(item) { return this.some(other => other?.valueOf() === item?.valueOf()); }
  toArray() { return [...this]; }
  toString() { return `[${this.join(', ')}]`; }
}

const printTo = level =>
    ({print: line => ladle.log(level, line), println: line => ladle.log(level, line ?? '')});
const hex = digest => value => text(ladle[digest](bytesOf(value)));
const isEmpty = value => value == null || String(value) == '';

const classes = {
  'java.io.File': File,
  'java.lang.Double': ladle.Double,
  'java.lang.Integer': ladle.Long,
  'java.lang.Long': ladle.Long,
  'java.lang.Math': Math,
  'java.lang.String': ladle.JavaString,
  'java.lang.StringBuffer': ladle.StringBuilder,
  'java.lang.StringBuilder': ladle.StringBuilder,
  'java.lang.System': {
    currentTimeMillis: Date.now,
    nanoTime: () => Date.now() * 1e6,
    getProperty: (name, fallback) => text(ladle.getVariable(name) ?? fallback),
    setProperty: (name, value) => ladle.setVariable(name, value, Infinity),
    getenv: name => text(ladle.getEnvironment(name)),
    out: printTo('Minimal'),
    err: printTo('Minimal'),
  },
  'java.net.InetAddress': {
    getByName: name => ({
      getHostName: () => text(/^[\d.]+$|:/.test(name) ? ladle.resolve(name, true) ?? name : name),
      getHostAddress: () =>
          text(ladle.resolve(name, false) ?? ladle.refuseArgument('getByName', name)),
    }),
    getLocalHost() { return this.getByName(ladle.getHostName()); },
  },
  'java.net.URLDecoder': {
    decode: (coded, encoding) => text(String(coded).replaceAll('+', ' ').replace(
        /(?:%[\da-f]{2})+/gi,
        run => ladle.decode(
            toBytes(run.split('%').slice(1).map(pair => parseInt(pair, 16))), encoding))),
  },
  'java.net.URLEncoder': {
    encode: (plain, encoding) =>
        text(String(plain)
                 .replace(
                     /[^\w.* -]+/g,
                     run => Array
                                .from(
                                    ladle.encode(run, encoding),
                                    byte => '%' + byte.toString(16).toUpperCase().padStart(2, '0'))
                                .join(''))
                 .replaceAll(' ', '+')),
  },
  'java.sql.Timestamp': ladle.Timestamp,
  'java.text.DecimalFormat': ladle.DecimalFormat,
  'java.text.SimpleDateFormat': ladle.SimpleDateFormat,
  'java.util.ArrayList': ArrayList,
  'java.util.Base64': {getEncoder: () => new Base64(), getDecoder: () => new Base64()},
  'java.util.Calendar': ladle.Calendar,
  'java.util.Date': ladle.JavaDate,
  'java.util.GregorianCalendar': ladle.Calendar,
  'java.util.Locale': ladle.Locale,
  'java.util.TimeZone': ladle.TimeZone,
  'java.util.UUID': {randomUUID: () => text(ladle.makeUuid())},
  'org.apache.commons.codec.binary.Base64': Base64,
  'org.apache.commons.codec.digest.DigestUtils':
      {md5Hex: hex('md5'), sha1Hex: hex('sha1'), sha256Hex: hex('sha256')},
  'org.pentaho.di.core.Const': {
    CR: '\n',
    FILE_SEPARATOR: '/',
    isEmpty,
    NVL: (value, fallback) => text(isEmpty(value) ? fallback : value),
    trim: value => text(value == null ? null : ladle.trim(value)),
    toInt: (value, fallback) => /^[-+]?\d+$/.test(value) ? Number(value) : fallback,
  },
  'org.pentaho.di.core.encryption.Encr': {
    encryptPassword: plain => text(ladle.obscure(plain).replace('Encrypted ', '')),
    encryptPasswordIfNotUsingVariables: plain =>
        text(/\$\{|%%/.test(plain) ? plain : ladle.obscure(plain)),
    decryptPassword: coded => text(ladle.reveal('Encrypted ' + coded)),
    decryptPasswordOptionallyEncrypted: coded => text(ladle.reveal(coded)),
  },
};

const PREFIX = Symbol();

// Rhino lets a class be called without `new`.
function findClass(name) {
  const found = classes[name] ?? ladle.lackClass(name);
  return typeof found == 'function' ?
      new Proxy(found, {apply: (type, _, given) => new type(...given)}) :
      found;
}

function makePackage(prefix) {
  return new Proxy({[PREFIX]: prefix}, {
    get(known, name) {
      if (typeof name == 'symbol' || name in known) return known[name];
      return known[name] =
                 /^[A-Z]/.test(name) ? findClass(prefix + name) : makePackage(`${prefix}${name}.`);
    },
  });
}

const Packages = makePackage('');

function importClasses(accepts) {
  for (const name of Object.keys(classes).filter(accepts))
    globalThis[name.split('.').at(-1)] ??= findClass(name);
}

ladle.define(globalThis, {
  Packages,
  java: Packages.java,
  javax: Packages.javax,
  org: Packages.org,
  com: Packages.com,
  importPackage: wanted => importClasses(name => name.replace(/\w+$/, '') == wanted[PREFIX]),
  importClass: wanted => importClasses(
      name => classes[name] == wanted ||
          (wanted.prototype && classes[name].prototype == wanted.prototype)),
});
Object.assign(ladle, {File, ArrayList});
