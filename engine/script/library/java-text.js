// Java's strings. A script can tell them from its own: `length` is a method, for one.

const {expose, text, isJava, signed} = ladle;
const unit = String.fromCharCode;

function checkRange(name, start, end, length) {
  if (start < 0 || start > end || end > length) ladle.refuseArgument(name, `${start}, ${end}`);
}

function cut(whole, start, end = whole.length) {
  checkRange('substring', start, end, whole.length);
  return whole.slice(start, end);
}

function compare(first, second) {
  for (let i = 0; i < Math.min(first.length, second.length); i++) {
    if (first[i] != second[i]) return first.charCodeAt(i) - second.charCodeAt(i);
  }
  return first.length - second.length;
}

// Character by character, so that ß stays one.
const foldCase = value => value.replace(/[^]/g, one => {
  const upper = one.toUpperCase();
  return (upper.length == 1 ? upper : one).toLowerCase()[0];
});

const findLast = (whole, part, from = Infinity) => from < 0 ? -1 : whole.lastIndexOf(part, from);
const fromCode = code => code < 0 || code > 0x10ffff ? null : String.fromCodePoint(code);

function split(whole, pattern, limit) {
  const parts = ladle.readAll(ladle.split(whole, pattern, limit));
  while (limit == 0 && whole != '' && parts.at(-1) === '') parts.pop();
  return parts.map(text);
}

// What Java's class lacks comes from JavaScript's, as in Rhino.
class JavaString {
  #text;
  constructor(value) { this.#text = value; }
  static 'new()'() { return ''; }
  static 'new(String)'(value) { return value; }
  static 'new(byte[])'(bytes) { return ladle.decode(bytes); }
  static 'new(char[])'(units) { return units.map(one => isNaN(one) ? one : unit(one)).join(''); }
  static 'new(byte[],String)'(bytes, encoding) { return ladle.decode(bytes, encoding); }
  static 'valueOf(double)'(value) { return ladle.printDouble(value); }
  static 'valueOf(long)'(value) { return String(value); }
  static 'valueOf(boolean)'(value) { return String(value); }
  static 'valueOf(Object)'(value) { return String(value); }
  static 'valueOf(char[])'(units) { return JavaString.new(units); }
  static 'format(String,...)'(pattern, ...values) { return ladle.formatText(pattern, values); }
  static 'format(Locale,String,...)'(locale, pattern, ...values) {
    return ladle.formatText(pattern, values, ladle.findSymbols(locale));
  }
  static 'join(CharSequence,...)'(separator, ...parts) {
    const isList = parts.length == 1 && (Array.isArray(parts[0]) || isJava(parts[0], 'Collection'));
    return Array.from(isList ? parts[0] : parts, String).join(separator);
  }

  [Symbol.toPrimitive]() { return this.#text; }
  toJSON() { return this.#text; }
  valueOf() { return this.#text; }
  'toString()'() { return this.#text; }
  'intern()'() { return this; }
  'length()'() { return this.#text.length; }
  'isEmpty()'() { return this.#text == ''; }
  'charAt(int)'(index) { return cut(this.#text, index, index + 1).charCodeAt(0); }
  'codePointAt(int)'(index) { return this.#text.codePointAt(index) ?? this.charAt(index); }
  'toCharArray()'() { return this.#text.split('').map(one => one.charCodeAt(0)); }
  'equals(Object)'(other) { return other instanceof JavaString && other.#text == this.#text; }
  'equalsIgnoreCase(String?)'(other) {
    return other != null && foldCase(other) == foldCase(this.#text);
  }
  'contentEquals(CharSequence)'(other) { return other == this.#text; }
  'compareTo(String)'(other) { return compare(this.#text, other); }
  'compareToIgnoreCase(String)'(other) { return compare(foldCase(this.#text), foldCase(other)); }
  'hashCode()'() { return this.toCharArray().reduce((hash, code) => (hash * 31 + code) | 0, 0); }
  'contains(CharSequence)'(part) { return this.#text.includes(part); }
  'startsWith(String)'(part) { return this.#text.startsWith(part); }
  'startsWith(String,int)'(part, at) {
    return at >= 0 && at <= this.#text.length && this.#text.startsWith(part, at);
  }
  'endsWith(String)'(part) { return this.#text.endsWith(part); }
  'indexOf(String)'(part) { return this.#text.indexOf(part); }
  'indexOf(String,int)'(part, from) { return this.#text.indexOf(part, from); }
  'indexOf(int)'(code) { return this['indexOf(int,int)'](code, 0); }
  'indexOf(int,int)'(code, from) {
    return code < 0 ? -1 : this.#text.indexOf(fromCode(code), from);
  }
  'lastIndexOf(String)'(part) { return findLast(this.#text, part); }
  'lastIndexOf(String,int)'(part, from) { return findLast(this.#text, part, from); }
  'lastIndexOf(int)'(code) { return this['lastIndexOf(int,int)'](code); }
  'lastIndexOf(int,int)'(code, from) {
    return code < 0 ? -1 : findLast(this.#text, fromCode(code), from);
  }
  'getBytes()'() { return signed(ladle.encode(this.#text)); }
  'getBytes(String)'(encoding) { return signed(ladle.encode(this.#text, encoding)); }
  'matches(String)'(pattern) { return ladle.match(this.#text, pattern) != null; }
  'substring(int)'(start) { return cut(this.#text, start); }
  'substring(int,int)'(start, end) { return cut(this.#text, start, end); }
  'subSequence(int,int)'(start, end) { return cut(this.#text, start, end); }
  'concat(String)'(other) { return this.#text + other; }
  'trim()'() { return this.#text.replace(/^[^!-\uffff]+|[^!-\uffff]+$/g, ''); }
  'toUpperCase()'() { return this.#text.toUpperCase(); }
  'toUpperCase(Locale)'(locale) {
    return this.#text.toLocaleUpperCase(`${locale.toLanguageTag()}`);
  }
  'toLowerCase()'() { return this.#text.toLowerCase(); }
  'toLowerCase(Locale)'(locale) {
    return this.#text.toLocaleLowerCase(`${locale.toLanguageTag()}`);
  }
  'replace(CharSequence,CharSequence)'(part, other) {
    return this.#text.replaceAll(part, () => other);
  }
  'replace(char,char)'(part, other) { return this.#text.replaceAll(unit(part), () => unit(other)); }
  'replaceAll(String,String)'(pattern, other) {
    return ladle.replaceAll(this.#text, pattern, other);
  }
  'replaceFirst(String,String)'(pattern, other) {
    return ladle.replaceFirst(this.#text, pattern, other);
  }
  'split(String)'(pattern) { return split(this.#text, pattern, 0); }
  'split(String,int)'(pattern, limit) { return split(this.#text, pattern, limit); }
}
Object.setPrototypeOf(JavaString.prototype, String.prototype);
expose(JavaString, 'String', 'CharSequence');

Object.assign(ladle, {JavaString, textParts: {checkRange, cut, findLast}});
