// Java's boxed numbers and Booleans, and its Math.

const {JavaObject, expose, exposeStatics, share} = ladle;

const compare = (first, second) => (first > second) - (first < second);

// NaN is the greatest, and -0 is less than 0.
function compareDoubles(first, second) {
  if (Number.isNaN(first) || Number.isNaN(second))
    return Number.isNaN(first) - Number.isNaN(second);
  return compare(first, second) || compare(1 / first, 1 / second);
}

// As Java casts a double.
function saturate(number, bits) {
  const limit = 1n << BigInt(bits - 1);
  if (Number.isNaN(number)) return 0n;
  if (number >= limit) return limit - 1n;
  return number <= -limit ? -limit : BigInt(Math.trunc(number));
}

function readWhole(digits, radix, bits, name) {
  const [, sign, rest] = /^([-+]?)([\da-z]+)$/i.exec(digits) ?? [];
  const values = Array.from(rest ?? '?', digit => parseInt(digit, 36));
  if (radix < 2 || radix > 36 || !values.every(value => value < radix))
    ladle.refuseValue(digits, name);
  const size = values.reduce((sum, value) => sum * BigInt(radix) + BigInt(value), 0n);
  const whole = sign == '-' ? -size : size;
  return whole == BigInt.asIntN(bits, whole) ? whole : ladle.refuseValue(digits, name);
}

function readDouble(digits) {
  const [, number] =
      /^\s*([-+]?(?:NaN|Infinity|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?))(?:(?<=[\d.])[dDfF])?\s*$/
          .exec(digits) ??
      ladle.refuseValue(digits, 'Number');
  return Number(number);
}

function makeWholeClass(name, primitive, bits) {
  const read = (digits, radix = 10) => readWhole(digits, radix, bits, name);
  const printUnsigned = (value, radix) => BigInt.asUintN(bits, BigInt(value)).toString(radix);
  const parse = primitive == 'int' ? 'parseInt' : 'parseLong';

  class Whole extends JavaObject {
    #value;
    constructor(value) {
      super();
      this.#value = BigInt(value);
    }
    static MAX_VALUE = ladle.LongNumber.fromResult(saturate(Infinity, bits));
    static MIN_VALUE = ladle.LongNumber.fromResult(saturate(-Infinity, bits));
    static of(value) { return share(primitive, value, () => new Whole(value)); }

    'toString()'() { return String(this.#value); }
    'doubleValue()'() { return Number(this.#value); }
    'floatValue()'() { return Math.fround(Number(this.#value)); }
    'longValue()'() { return this.#value; }
    'intValue()'() { return BigInt.asIntN(32, this.#value); }
    'shortValue()'() { return BigInt.asIntN(16, this.#value); }
    'byteValue()'() { return BigInt.asIntN(8, this.#value); }
    'hashCode()'() {
      return BigInt.asIntN(32, this.#value ^ (bits > 32 ? this.#value >> 32n : 0n));
    }
    'equals(Object)'(other) { return other instanceof Whole && other.#value == this.#value; }
    [`compareTo(${name})`](other) { return compare(this.#value, other); }
  }
  ladle.define(Whole, {
    [`new(${primitive})`]: Whole.of,
    'new(String)': digits => Whole.of(read(digits)),
    [`valueOf(${primitive})`]: Whole.of,
    'valueOf(String)': digits => Whole.of(read(digits)),
    'valueOf(String,int)': (digits, radix) => Whole.of(read(digits, radix)),
    [`${parse}(String)`]: read,
    [`${parse}(String,int)`]: read,
    [`toString(${primitive})`]: String,
    [`toString(${primitive},int)`]: (value, radix) =>
        value.toString(radix < 2 || radix > 36 ? 10 : radix),
    [`toHexString(${primitive})`]: value => printUnsigned(value, 16),
    [`toOctalString(${primitive})`]: value => printUnsigned(value, 8),
    [`toBinaryString(${primitive})`]: value => printUnsigned(value, 2),
    [`compare(${primitive},${primitive})`]: compare,
    [`max(${primitive},${primitive})`]: (first, second) => first > second ? first : second,
    [`min(${primitive},${primitive})`]: (first, second) => first < second ? first : second,
    [`signum(${primitive})`]: value => compare(value, 0),
  });
  expose(Whole, name, 'Number');
  return Whole;
}

class Double extends JavaObject {
  #value;
  constructor(value) {
    super();
    this.#value = value;
  }
  static MAX_VALUE = Number.MAX_VALUE;
  static MIN_VALUE = Number.MIN_VALUE;
  static NaN = NaN;
  static POSITIVE_INFINITY = Infinity;
  static NEGATIVE_INFINITY = -Infinity;
  static of(value) { return share('d', value || 1 / value + 'z', () => new Double(value)); }
  static 'new(double)'(value) { return Double.of(value); }
  static 'new(String)'(digits) { return Double.of(readDouble(digits)); }
  static 'valueOf(double)'(value) { return Double.of(value); }
  static 'valueOf(String)'(digits) { return Double.of(readDouble(digits)); }
  static 'parseDouble(String)'(digits) { return readDouble(digits); }
  static 'toString(double)'(value) { return ladle.printDouble(value); }
  static 'isNaN(double)'(value) { return Number.isNaN(value); }
  static 'isInfinite(double)'(value) { return Math.abs(value) == Infinity; }
  static 'isFinite(double)'(value) { return Number.isFinite(value); }
  static 'compare(double,double)'(first, second) { return compareDoubles(first, second); }

  'toString()'() { return ladle.printDouble(this.#value); }
  'doubleValue()'() { return this.#value; }
  'floatValue()'() { return Math.fround(this.#value); }
  'longValue()'() { return saturate(this.#value, 64); }
  'intValue()'() { return saturate(this.#value, 32); }
  'isNaN()'() { return Number.isNaN(this.#value); }
  'isInfinite()'() { return Double.isInfinite(this.#value); }
  'equals(Object)'(other) {
    return other instanceof Double && Object.is(other.#value, this.#value);
  }
  'compareTo(Double)'(other) { return compareDoubles(this.#value, other); }
}
expose(Double, 'Double', 'Number');

class JavaBoolean extends JavaObject {
  static TRUE = new JavaBoolean();
  static FALSE = new JavaBoolean();
  static of(value) { return value ? JavaBoolean.TRUE : JavaBoolean.FALSE; }
  static 'new(boolean)'(value) { return JavaBoolean.of(value); }
  static 'new(String?)'(word) { return JavaBoolean.of(JavaBoolean.parseBoolean(word)); }
  static 'valueOf(boolean)'(value) { return JavaBoolean.of(value); }
  static 'valueOf(String?)'(word) { return JavaBoolean.new(word); }
  static 'parseBoolean(String?)'(word) { return /^true$/i.test(word); }
  static 'toString(boolean)'(value) { return String(value); }

  [Symbol.toPrimitive](hint) {
    return hint == 'string' ? this['toString()']() : this.booleanValue();
  }
  'toString()'() { return String(this.booleanValue()); }
  'booleanValue()'() { return this === JavaBoolean.TRUE; }
}
expose(JavaBoolean, 'Boolean');

function roundToEven(number) {
  const rounded = Math.round(number);
  return rounded - number == 0.5 && rounded % 2 != 0 ? rounded - 1 : rounded;
}

function floorDivide(dividend, divisor) {
  if (divisor == 0) ladle.refuseArgument('Math.floorDiv', divisor);
  const isRoundedUp = dividend % divisor != 0 && (dividend < 0) != (divisor < 0);
  return dividend / divisor - BigInt(isRoundedUp);
}

const JavaMath = {
  PI: Math.PI,
  E: Math.E,
  'random()': Math.random,
  'round(double)': number => Number(saturate(Math.round(number), 64)),
  'rint(double)': roundToEven,
  'signum(double)': Math.sign,
  'toRadians(double)': degrees => degrees / 180 * Math.PI,
  'toDegrees(double)': radians => radians * 180 / Math.PI,
  'floorDiv(long,long)': floorDivide,
  'floorMod(long,long)': (dividend, divisor) => dividend - floorDivide(dividend, divisor) * divisor,
};
for (const name of
     'abs acos asin atan cbrt ceil cos cosh exp floor log log10 sin sinh sqrt tan tanh'.split(' '))
  JavaMath[`${name}(double)`] = Math[name];
for (const name of ['atan2', 'hypot', 'max', 'min', 'pow'])
  JavaMath[`${name}(double,double)`] = Math[name];

Object.assign(ladle, {
  Integer: makeWholeClass('Integer', 'int', 32),
  Long: makeWholeClass('Long', 'long', 64),
  Double,
  JavaBoolean,
  JavaMath: exposeStatics(JavaMath, 'Math'),
  readDouble,
});
