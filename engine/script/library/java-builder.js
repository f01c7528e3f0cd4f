// Java's StringBuilder, which is also its StringBuffer.

const {JavaObject, JavaString, expose} = ladle;
const {checkRange, cut, findLast} = ladle.textParts;
const unit = String.fromCharCode;

class StringBuilder extends JavaObject {
  #text;
  constructor(start) {
    super();
    this.#text = start;
  }
  #splice(start, end, other) {
    end = Math.min(end, this.#text.length);
    checkRange('StringBuilder', start, end, this.#text.length);
    this.#text = this.#text.slice(0, start) + other + this.#text.slice(end);
    return this;
  }
  static 'new()'() { return new StringBuilder(''); }
  static 'new(int)'(room) { return room < 0 ? cut('', room) : new StringBuilder(''); }
  static 'new(String)'(start) { return new StringBuilder(start); }

  'toString()'() { return this.#text; }
  'length()'() { return this.#text.length; }
  'append(Object)'(value) {
    this.#text += String(value);
    return this;
  }
  'append(char[])'(units) { return this.append(JavaString.new(units)); }
  'insert(int,Object)'(at, value) { return this.#splice(at, at, String(value)); }
  'insert(int,char[])'(at, units) { return this.insert(at, JavaString.new(units)); }
  'replace(int,int,String)'(start, end, other) { return this.#splice(start, end, other); }
  'delete(int,int)'(start, end) { return this.#splice(start, end, ''); }
  'deleteCharAt(int)'(at) {
    this.charAt(at);
    return this.#splice(at, at + 1, '');
  }
  'setCharAt(int,char)'(at, code) { this.deleteCharAt(at).#splice(at, at, unit(code)); }
  'setLength(int)'(length) { this.#text = cut(this.#text.padEnd(length, '\0'), 0, length); }
  'reverse()'() {
    this.#text = [...this.#text].reverse().join('');
    return this;
  }
  'charAt(int)'(index) { return cut(this.#text, index, index + 1).charCodeAt(0); }
  'indexOf(String)'(part) { return this.#text.indexOf(part); }
  'indexOf(String,int)'(part, from) { return this.#text.indexOf(part, from); }
  'lastIndexOf(String)'(part) { return findLast(this.#text, part); }
  'lastIndexOf(String,int)'(part, from) { return findLast(this.#text, part, from); }
  'substring(int)'(start) { return cut(this.#text, start); }
  'substring(int,int)'(start, end) { return cut(this.#text, start, end); }
}
expose(StringBuilder, 'StringBuilder', 'CharSequence');

ladle.StringBuilder = StringBuilder;
