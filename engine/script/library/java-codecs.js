// Java's and Apache's classes that turn bytes into text and back.

const {JavaObject, expose, exposeStatics, signed} = ladle;

const toUrlSafe = coded => coded.replaceAll('+', '-').replaceAll('/', '_');
const bytesOf = written => signed(ladle.encode(written));
const latin = bytes => ladle.decode(bytes, 'ISO-8859-1');

// Either alphabet, up to the first padding. Other characters are skipped.
function decode(coded) {
  const digits =
      coded.split('=')[0].replaceAll('-', '+').replaceAll('_', '/').replace(/[^A-Za-z\d+/]/g, '');
  const usable = digits.length % 4 == 1 ? digits.slice(0, -1) : digits;
  const padded = usable.padEnd(Math.ceil(usable.length / 4) * 4, '=');
  return signed(ladle.fromBase64(padded) ?? new Uint8Array());
}

const encodeUrlSafe = bytes => toUrlSafe(ladle.toBase64(bytes)).replace(/=+$/, '');
const encodeChunked = bytes => ladle.toBase64(bytes).replace(/.{1,76}/g, '$&\r\n');

class ApacheBase64 extends JavaObject {
  static 'new()'() { return new ApacheBase64(); }
  static 'encodeBase64String(byte[]?)'(bytes) { return bytes && ladle.toBase64(bytes); }
  static 'encodeBase64(byte[]?)'(bytes) { return bytes && bytesOf(ladle.toBase64(bytes)); }
  static 'encodeBase64(byte[],boolean)'(bytes, isChunked) {
    return bytesOf(isChunked ? encodeChunked(bytes) : ladle.toBase64(bytes));
  }
  static 'encodeBase64Chunked(byte[])'(bytes) { return bytesOf(encodeChunked(bytes)); }
  static 'encodeBase64URLSafeString(byte[])'(bytes) { return encodeUrlSafe(bytes); }
  static 'encodeBase64URLSafe(byte[])'(bytes) { return bytesOf(encodeUrlSafe(bytes)); }
  static 'decodeBase64(String?)'(coded) { return coded == null ? null : decode(coded); }
  static 'decodeBase64(byte[])'(coded) { return decode(latin(coded)); }

  'encode(byte[])'(bytes) { return ApacheBase64.encodeBase64(bytes); }
  'encodeToString(byte[])'(bytes) { return ladle.toBase64(bytes); }
  'encodeAsString(byte[])'(bytes) { return ladle.toBase64(bytes); }
  'decode(String?)'(coded) { return ApacheBase64.decodeBase64(coded); }
  'decode(byte[])'(coded) { return decode(latin(coded)); }
}
expose(ApacheBase64, 'Base64');

const makeEncoder = encode => exposeStatics(
    {'encodeToString(byte[])': encode, 'encode(byte[])': bytes => bytesOf(encode(bytes))},
    'Base64.Encoder');

function makeDecoder(digit) {
  const form = new RegExp(`^(?:${digit}{4})*(?:${digit}{2}(?:==)?|${digit}{3}=?)?$`);
  const read = coded => form.test(coded) ? decode(coded) : ladle.refuseValue(coded, 'Base64');
  return exposeStatics(
      {'decode(String)': read, 'decode(byte[])': coded => read(latin(coded))}, 'Base64.Decoder');
}

const Base64 = {
  'getEncoder()': () => makeEncoder(bytes => ladle.toBase64(bytes)),
  'getUrlEncoder()': () => makeEncoder(bytes => toUrlSafe(ladle.toBase64(bytes))),
  'getDecoder()': () => makeDecoder('[A-Za-z\\d+/]'),
  'getUrlDecoder()': () => makeDecoder('[\\w-]'),
};

const DigestUtils = {};
for (const [name, digest] of Object.entries({
       md5: 'md5',
       sha: 'sha1',
       sha1: 'sha1',
       sha256: 'sha256',
       sha384: 'sha384',
       sha512: 'sha512'
     })) {
  const toHex = bytes => ladle[digest](bytes);
  const toBytes = bytes => Int8Array.from(toHex(bytes).match(/../g), pair => parseInt(pair, 16));
  Object.assign(DigestUtils, {
    [`${name}Hex(byte[])`]: toHex,
    [`${name}Hex(String)`]: plain => toHex(ladle.encode(plain, 'UTF-8')),
    [`${name}(byte[])`]: toBytes,
    [`${name}(String)`]: plain => toBytes(ladle.encode(plain, 'UTF-8')),
  });
}

class MessageDigest extends JavaObject {
  #algorithm;
  #work;
  #bytes = [];
  constructor(algorithm) {
    super();
    if (!/^(?:MD5|SHA1?|SHA-(?:1|256|384|512))$/i.test(algorithm))
      ladle.lackForm(`MessageDigest.getInstance("${algorithm}")`);
    this.#algorithm = algorithm;
    this.#work = DigestUtils[`${algorithm.toLowerCase().replace('-', '')}(byte[])`];
  }
  static 'getInstance(String)'(algorithm) { return new MessageDigest(algorithm); }

  'getAlgorithm()'() { return this.#algorithm; }
  'getDigestLength()'() { return this.#work(new Uint8Array()).length; }
  'reset()'() { this.#bytes = []; }
  'update(int)'(byte) { this.#bytes.push(byte); }
  'update(byte[])'(bytes) { bytes.forEach(byte => this.#bytes.push(byte)); }
  'update(byte[],int,int)'(bytes, start, length) {
    if (start < 0 || length < 0 || start + length > bytes.length)
      ladle.refuseArgument('MessageDigest.update', `${start}, ${length}`);
    this.update(bytes.subarray(start, start + length));
  }
  'digest()'() { return this.#work(Uint8Array.from(this.#bytes.splice(0))); }
  'digest(byte[])'(bytes) {
    this.update(bytes);
    return this.digest();
  }
}
expose(MessageDigest, 'MessageDigest');

function encodeUrl(plain, encoding) {
  const escape = byte => '%' + byte.toString(16).toUpperCase().padStart(2, '0');
  ladle.encode('', encoding);
  return plain
      .replace(/[^\w.* -]+/g, run => Array.from(ladle.encode(run, encoding), escape).join(''))
      .replaceAll(' ', '+');
}

function decodeUrl(coded, encoding) {
  if (/%(?![\da-f]{2})/i.test(coded)) ladle.refuseArgument('URLDecoder.decode', coded);
  const toBytes = run => Uint8Array.from(run.split('%').slice(1), pair => parseInt(pair, 16));
  return coded.replaceAll('+', ' ').replace(
      /(?:%[\da-f]{2})+/gi, run => ladle.decode(toBytes(run), encoding));
}

// It is given wherever the name of an encoding is.
class Charset extends JavaObject {
  #name;
  constructor(name) {
    super();
    this.#name = name;
  }
  static 'forName(String)'(name) {
    // This fails if the encoding is not known.
    ladle.encode('', name);
    return new Charset(name);
  }
  'name()'() { return this.#name; }
  'toString()'() { return this.#name; }
}
expose(Charset, 'Charset');
for (const name of ['US-ASCII', 'ISO-8859-1', 'UTF-8', 'UTF-16', 'UTF-16BE', 'UTF-16LE'])
  Charset[name.replaceAll('-', '_')] = new Charset(name);

class UUID extends JavaObject {
  #digits;
  constructor(digits) {
    super();
    this.#digits = digits;
  }
  static 'randomUUID()'() { return new UUID(ladle.makeUuid()); }
  static 'fromString(String)'(digits) {
    if (!/^[\da-f]{8}(?:-[\da-f]{4}){4}[\da-f]{8}$/i.test(digits))
      ladle.refuseValue(digits, 'UUID');
    return new UUID(digits.toLowerCase());
  }
  static 'nameUUIDFromBytes(byte[])'(bytes) {
    const [, first, second, third, variant, fourth, last] =
        /(.{8})(.{4}).(.{3})(.)(.{3})(.*)/.exec(ladle.md5(bytes));
    const marked = (parseInt(variant, 16) & 3 | 8).toString(16);
    return new UUID(`${first}-${second}-3${third}-${marked}${fourth}-${last}`);
  }
  'toString()'() { return this.#digits; }
  'equals(Object)'(other) { return other instanceof UUID && other.#digits == this.#digits; }
}
expose(UUID, 'UUID');

Object.assign(ladle, {
  ApacheBase64,
  Base64: exposeStatics(Base64, 'Base64'),
  DigestUtils: exposeStatics(DigestUtils, 'DigestUtils'),
  MessageDigest,
  URLEncoder: exposeStatics(
      {'encode(String)': encodeUrl, 'encode(String,String)': encodeUrl}, 'URLEncoder'),
  URLDecoder: exposeStatics(
      {'decode(String)': decodeUrl, 'decode(String,String)': decodeUrl}, 'URLDecoder'),
  Charset,
  UUID,
});
