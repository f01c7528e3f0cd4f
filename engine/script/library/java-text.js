// Java's strings and numbers. A script can tell them from its own: `length` is a method, for one.

const toBytes = value => value instanceof Uint8Array ? value : Uint8Array.from(value);
const signed = bytes => new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);
const isBytes = value => ArrayBuffer.isView(value) || Array.isArray(value);

ladle.define(String.prototype, {
  equals(other) { return String(this) === String(other); },
  equalsIgnoreCase(other) { return String(this).toLowerCase() === String(other).toLowerCase(); },
});

// What Java's class lacks comes from JavaScript's, as in Rhino.
class JavaString {
  #text;
  constructor(value = '', encoding) {
    this.#text = isBytes(value) ? ladle.decode(toBytes(value), encoding) : String(value);
  }
  toString() { return this.#text; }
  valueOf() { return this.#text; }
  toJSON() { return this.#text; }
  length() { return this.#text.length; }
  isEmpty() { return this.#text == ''; }
  charAt(index) { return this.#text.charCodeAt(index); }
  contains(part) { return this.#text.includes(part); }
  compareTo(other) {
    other = String(other);
    for (let i = 0; i < Math.min(this.#text.length, other.length); i++) {
      if (this.#text[i] != other[i]) return this.#text.charCodeAt(i) - other.charCodeAt(i);
    }
    return this.#text.length - other.length;
  }
  hashCode() {
    return this.#text.split('').reduce((hash, unit) => (hash * 31 + unit.charCodeAt(0)) | 0, 0);
  }
  getBytes(encoding) { return signed(ladle.encode(this.#text, encoding)); }
  matches(pattern) { return ladle.match(this.#text, pattern) != null; }
  substring(start, end = this.#text.length) {
    if (start < 0 || start > end || end > this.#text.length)
      ladle.refuseArgument('substring', [start, end]);
    return text(this.#text.substring(start, end));
  }
  concat(other) { return text(this.#text + other); }
  trim() { return text(this.#text.replace(/^[^!-\uffff]+|[^!-\uffff]+$/g, '')); }
  toUpperCase() { return text(this.#text.toUpperCase()); }
  toLowerCase() { return text(this.#text.toLowerCase()); }
  replace(part, other) { return text(this.#text.replaceAll(String(part), () => other)); }
  replaceAll(pattern, other) { return text(ladle.replaceAll(this.#text, pattern, other)); }
  replaceFirst(pattern, other) { return text(ladle.replaceFirst(this.#text, pattern, other)); }
  split(pattern, limit = 0) {
    const parts = ladle.readAll(ladle.split(this.#text, pattern));
    if (limit > 0 && parts.length > limit) {
      const head = `(?s)^(?:.*?(?:${pattern})){${limit - 1}}`;
      parts.splice(limit - 1, Infinity, ladle.replaceFirst(this.#text, head, ''));
    }
    while (limit == 0 && this.#text != '' && parts.at(-1) === '') parts.pop();
    return parts.map(text);
  }
  static valueOf(value) {
    return text(typeof value == 'number' ? ladle.printDouble(value) : String(value));
  }
}
Object.setPrototypeOf(JavaString.prototype, String.prototype);

const text = value => value == null ? null : new JavaString(value);

class StringBuilder {
  #text;
  constructor(start) {
    this.#text = start == null || typeof start == 'number' ? '' : String(start);
  }
  append(value) {
    this.#text += value;
    return this;
  }
  length() { return this.#text.length; }
  toString() { return this.#text; }
}

// It keeps its digits, which a JavaScript number could not.
class JavaNumber {
  #digits;
  constructor(digits) { this.#digits = digits; }
  toString() { return this.#digits; }
  valueOf() { return Number(this.#digits); }
  doubleValue() { return this.valueOf(); }
  longValue() { return Math.trunc(this); }
  intValue() { return this | 0; }
  equals(other) { return this.valueOf() == Number(other); }
}

const isNumber = value => typeof value == 'number' || value instanceof Number;

function readWhole(value) {
  if (isNumber(value) && Number.isFinite(+value)) return String(BigInt(Math.trunc(value)));
  return /^[-+]?\d+$/.test(value) ? String(BigInt(String(value))) :
                                    ladle.refuseValue(value, 'Integer');
}

function readDouble(value) {
  const fits = isNumber(value) ||
      /^\s*[-+]?(?:NaN|Infinity|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*$/.test(value);
  return fits ? Number(value) : ladle.refuseValue(value, 'Number');
}

class Long extends JavaNumber {
  constructor(value) { super(readWhole(value)); }
  static valueOf(value) { return new Long(value); }
  static parseLong(value, radix = 10) {
    return radix == 10 ? Number(readWhole(value)) : Number(readWhole(parseInt(value, radix)));
  }
  static parseInt(value, radix) { return Long.parseLong(value, radix); }
  static toString(value, radix) { return text(BigInt(readWhole(value)).toString(radix)); }
  static toHexString(value) { return Long.toString(value, 16); }
}

class Double extends JavaNumber {
  constructor(value) { super(ladle.printDouble(readDouble(value))); }
  static valueOf(value) { return new Double(value); }
  static parseDouble(value) { return readDouble(value); }
  static isNaN(value) { return Number.isNaN(+value); }
  static toString(value) { return text(ladle.printDouble(value)); }
}

// The decimal and grouping symbols of a language.
function findSymbols(locale) {
  if (locale == null) return [];
  const parts = new Intl.NumberFormat(String(locale).replace('_', '-')).formatToParts(1234567.5);
  return ['decimal', 'group'].map(
      type => parts.find(part => part.type == type).value.replace('\u202f', '\u00a0'));
}

class DecimalFormat {
  #pattern;
  constructor(pattern) { this.#pattern = pattern; }
  applyPattern(pattern) { this.#pattern = pattern; }
  format(number) { return text(ladle.formatNumber(number, this.#pattern)); }
  parse(value) { return ladle.parseNumber(value, this.#pattern); }
}

Object.assign(ladle, {
  JavaString,
  StringBuilder,
  JavaNumber,
  Long,
  Double,
  DecimalFormat,
  text,
  toBytes,
  signed,
  isBytes,
  isNumber,
  readWhole,
  readDouble,
  findSymbols,
});
