// Reads the sheets of values that script/sheet.h describes.

// LadleValueType, and one more each for a value that could not be read, for an earlier string and
// for an Integer that no double holds.
const [BOOLEAN, INTEGER, NUMBER, DATE, TIMESTAMP, STRING, BIGNUMBER, BINARY, FAULT, REPEAT, LONG] =
    [1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12];
// A double holds any number with this many digits.
const SAFE_DIGITS = 15;

// A number with more digits than a double has. Arithmetic rounds it, but a copy keeps them.
class LongNumber extends Number {
  #digits;
  #isResult;
  constructor(digits, isResult = false) {
    super(digits);
    [this.#digits, this.#isResult] = [digits, isResult];
  }
  // What a Java method returns, which in Rhino is no object.
  static fromResult(whole) {
    if (Number.isSafeInteger(Number(whole))) return Number(whole);
    return ladle.share('n', whole, () => new LongNumber(String(whole), true));
  }
  get isResult() { return this.#isResult; }
  toString(radix = 10) { return radix == 10 ? this.#digits : super.toString(radix); }
  toJSON() { return JSON.rawJSON?.(this.#digits) ?? this.valueOf(); }
}

// A BigNumber is a number, as in Kettle's scripts.
function readBigNumber(text) {
  if (text.length <= SAFE_DIGITS && !text.includes('E')) return Number(text);
  const digits = text.includes('E') ? text : text.replace(/(\.\d*?)0+$/, '$1').replace(/\.$/, '');
  const number = Number(digits);
  const isShort = digits.replace(/^[-0.]+|\.|E.*/g, '').length <= SAFE_DIGITS;
  if (isShort && Math.abs(number) <= Number.MAX_SAFE_INTEGER) return number;
  // An earlier script may have made it of a double.
  const isDouble = !Number.isInteger(number) && Number.isFinite(number) &&
      ladle.BigDecimal.new(number).compareTo(new ladle.BigDecimal(digits)) == 0;
  return isDouble ? number : new LongNumber(digits);
}

class Sheet {
  constructor(bytes) {
    const length = 2 * new Float64Array(bytes.buffer, 0, 1)[0];
    this.cells = new Float64Array(bytes.buffer, 8, length);
    this.text = ladle.decode(bytes.subarray(8 + 8 * length), 'UTF-8');
    this.cell = 0;
    this.unit = 0;
    this.strings = [];
    this.fault = null;
  }
  get ended() { return this.cell == this.cells.length; }

  next() {
    const type = this.cells[this.cell++], number = this.cells[this.cell++];
    if (type == REPEAT) return this.strings[number];
    const text = type >= STRING ? this.text.substring(this.unit, this.unit += number) : null;
    switch (type) {
      case BOOLEAN:
        return number != 0;
      case INTEGER:
        // The machine is faster with what it knows to be whole.
        if (number === (number | 0)) return number | 0;
        return number;
      case NUMBER:
        return number;
      case STRING:
        this.strings.push(text);
        return text;
      default:
        return this.readRare(type, number, text);
    }
  }
  readRare(type, number, text) {
    switch (type) {
      case DATE:
        return new ladle.JavaDate(number);
      case TIMESTAMP:
        return new ladle.Timestamp(number, this.next());
      case LONG:
        return new LongNumber(text);
      case BIGNUMBER:
        return readBigNumber(text);
      case BINARY:
        return ladle.signed(ladle.fromBase64(text) ?? new Uint8Array());
      case FAULT:
        this.fault ??= text;
    }
    return null;
  }
  // As the object that Java has in a row.
  nextObject() {
    const type = this.cells[this.cell];
    if (type == BIGNUMBER) {
      const length = this.cells[this.cell + 1];
      this.cell += 2;
      return new ladle.BigDecimal(this.text.substring(this.unit, this.unit += length));
    }
    const value = this.next();
    return type == INTEGER || type == LONG ? ladle.Long.of(type == LONG ? String(value) : value) :
                                             ladle.toJava(value);
  }
  take(count) { return Array.from({length: count}, () => this.next()); }
  takeObjects(count) { return Array.from({length: count}, () => this.nextObject()); }

  // `layout` is the number that C knows these fields by.
  takeFields(layout) {
    return Array.from({length: this.next()}, (_, place) => {
      const [name, type, length, precision, mask, origin, trims] = this.take(7);
      return {name, type, length, precision, mask, origin, trims, layout, place};
    });
  }
}

ladle.readAll = bytes => {
  const sheet = new Sheet(bytes), values = [];
  while (!sheet.ended) values.push(sheet.next());
  return values;
};
ladle.toBytes = value => value instanceof Uint8Array ? value : Uint8Array.from(value);
ladle.signed = bytes => new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);
ladle.isNumber = value => typeof value == 'number' || value instanceof Number;
ladle.isDate = value => value instanceof Date || ladle.isJava(value, 'Date');
ladle.toMillis = date => ladle.isDate(date) ? date.getTime() : ladle.refuseValue(date, 'Date');
Object.assign(ladle, {Sheet, LongNumber});
