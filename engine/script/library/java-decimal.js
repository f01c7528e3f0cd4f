// Java's BigDecimal: a whole number and the count of its decimals.

const {JavaObject, expose} = ladle;
const MODES =
    ['UP', 'DOWN', 'CEILING', 'FLOOR', 'HALF_UP', 'HALF_DOWN', 'HALF_EVEN', 'UNNECESSARY'];
// As LADLE_BIG_NUMBER_MAX_EXPONENT, which bounds the work of arithmetic.
const MAX_SCALE = 100000;

class RoundingMode extends JavaObject {
  #number;
  constructor(number) {
    super();
    this.#number = number;
  }
  'ordinal()'() { return this.#number; }
  'toString()'() { return MODES[this.#number]; }
}
expose(RoundingMode, 'RoundingMode');

const size = whole => whole < 0 ? -whole : whole;
const checkScale = scale =>
    Math.abs(scale) > MAX_SCALE ? ladle.refuseArgument('BigDecimal', scale) : scale;
const tenTo = power => 10n ** BigInt(checkScale(power));

function divide(dividend, divisor, mode) {
  if (divisor == 0) ladle.refuseArgument('BigDecimal.divide', 0);
  if (!MODES[mode]) ladle.refuseArgument('RoundingMode', mode);
  const quotient = dividend / divisor, twiceRest = 2n * size(dividend % divisor);
  if (twiceRest == 0) return quotient;
  const isNegative = (dividend < 0) != (divisor < 0);
  const isPastHalf = twiceRest > size(divisor), isHalf = twiceRest == size(divisor);
  const goesOut = {
    UP: true,
    DOWN: false,
    CEILING: !isNegative,
    FLOOR: isNegative,
    HALF_UP: isPastHalf || isHalf,
    HALF_DOWN: isPastHalf,
    HALF_EVEN: isPastHalf || (isHalf && quotient % 2n != 0),
  }[MODES[mode]] ??
      ladle.refuseArgument('BigDecimal', MODES[mode]);
  if (!goesOut) return quotient;
  return isNegative ? quotient - 1n : quotient + 1n;
}

class BigDecimal extends JavaObject {
  #whole;
  #scale;
  // From its text, or from a BigInt and a scale.
  constructor(value, scale = 0) {
    super();
    if (typeof value == 'string') {
      const [, sign, before, after = '', exponent = 0] =
          /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([-+]?\d+))?$/i.exec(value) ??
          ladle.refuseValue(value, 'BigNumber');
      [value, scale] = [BigInt(sign + before + after), after.length - exponent];
    }
    [this.#whole, this.#scale] = [value, checkScale(scale)];
  }
  static ZERO = new BigDecimal(0n);
  static ONE = new BigDecimal(1n);
  static TEN = new BigDecimal(10n);
  static 'new(String)'(digits) { return new BigDecimal(digits); }
  // A double's exact value.
  static 'new(double)'(number) {
    if (!Number.isFinite(number)) ladle.refuseValue(number, 'BigNumber');
    let scale = 0;
    for (; !Number.isInteger(number); number *= 2) scale++;
    return new BigDecimal(BigInt(number) * 5n ** BigInt(scale), scale);
  }
  static 'new(long)'(whole) { return new BigDecimal(whole); }
  static 'valueOf(long)'(whole) { return new BigDecimal(whole); }
  static 'valueOf(double)'(number) { return new BigDecimal(ladle.printDouble(number)); }
  static 'valueOf(long,int)'(whole, scale) { return new BigDecimal(whole, scale); }

  #at(scale) { return this.#whole * tenTo(scale - this.#scale); }
  #align(other) {
    const scale = Math.max(this.#scale, other.#scale);
    return [this.#at(scale), other.#at(scale), scale];
  }
  #divide(other, scale, mode) {
    const shift = scale - this.#scale + other.#scale;
    const dividend = this.#whole * tenTo(Math.max(shift, 0));
    return new BigDecimal(divide(dividend, other.#whole * tenTo(Math.max(-shift, 0)), mode), scale);
  }
  #strip(leastScale) {
    let [whole, scale] = [this.#whole, this.#scale];
    for (; scale > leastScale && whole % 10n == 0; scale--) whole /= 10n;
    return new BigDecimal(whole, scale);
  }
  #move(places) {
    const moved = new BigDecimal(this.#whole, this.#scale + places);
    return moved.#scale < 0 ? moved.setScale(0) : moved;
  }
  truncate() { return this.#divide(BigDecimal.ONE, 0, MODES.indexOf('DOWN')).#whole; }

  'toPlainString()'() {
    if (this.#scale <= 0) return String(this.#at(0));
    const digits = String(size(this.#whole)).padStart(this.#scale + 1, '0');
    const sign = this.#whole < 0 ? '-' : '';
    return `${sign}${digits.slice(0, -this.#scale)}.${digits.slice(-this.#scale)}`;
  }
  'toString()'() {
    const exponent = this.precision() - 1 - this.#scale;
    if (this.#scale >= 0 && exponent >= -6) return this['toPlainString()']();
    const mantissa = String(this.#whole).replace(/\d(?=\d)/, '$&.');
    return `${mantissa}E${exponent < 0 ? '' : '+'}${exponent}`;
  }
  'doubleValue()'() { return Number(`${this.#whole}e${- this.#scale}`); }
  'floatValue()'() { return Math.fround(this.doubleValue()); }
  'longValue()'() { return BigInt.asIntN(64, this.truncate()); }
  'intValue()'() { return BigInt.asIntN(32, this.truncate()); }
  'scale()'() { return this.#scale; }
  'precision()'() { return String(size(this.#whole)).length; }
  'signum()'() { return (this.#whole > 0) - (this.#whole < 0); }
  'negate()'() { return new BigDecimal(-this.#whole, this.#scale); }
  'abs()'() { return new BigDecimal(size(this.#whole), this.#scale); }
  'add(BigDecimal)'(other) {
    const [first, second, scale] = this.#align(other);
    return new BigDecimal(first + second, scale);
  }
  'subtract(BigDecimal)'(other) { return this.add(other.negate()); }
  'multiply(BigDecimal)'(other) {
    return new BigDecimal(this.#whole * other.#whole, this.#scale + other.#scale);
  }
  'divide(BigDecimal)'(other) {
    // A quotient that ends has fewer than four more decimals for each digit of the divisor.
    const scale = this.#scale - other.#scale;
    return this.divide(other, scale + 4 * other.precision(), RoundingMode.UNNECESSARY)
        .#strip(scale);
  }
  'divide(BigDecimal,int)'(other, mode) { return this.#divide(other, this.#scale, mode); }
  'divide(BigDecimal,RoundingMode)'(other, mode) { return this.divide(other, mode.ordinal()); }
  'divide(BigDecimal,int,int)'(other, scale, mode) { return this.#divide(other, scale, mode); }
  'divide(BigDecimal,int,RoundingMode)'(other, scale, mode) {
    return this.#divide(other, scale, mode.ordinal());
  }
  'remainder(BigDecimal)'(other) {
    const [first, second, scale] = this.#align(other);
    if (second == 0) ladle.refuseArgument('BigDecimal.remainder', other);
    return new BigDecimal(first % second, scale).#strip(Math.max(this.#scale, 0));
  }
  'pow(int)'(power) {
    if (power < 0) ladle.refuseArgument('BigDecimal.pow', power);
    return new BigDecimal(this.#whole ** BigInt(checkScale(power)), this.#scale * power);
  }
  'setScale(int)'(scale) { return this.setScale(scale, RoundingMode.UNNECESSARY); }
  'setScale(int,int)'(scale, mode) { return this.#divide(BigDecimal.ONE, scale, mode); }
  'setScale(int,RoundingMode)'(scale, mode) { return this.setScale(scale, mode.ordinal()); }
  'movePointLeft(int)'(places) { return this.#move(places); }
  'movePointRight(int)'(places) { return this.#move(-places); }
  'stripTrailingZeros()'() { return this.#whole == 0 ? BigDecimal.ZERO : this.#strip(-Infinity); }
  'compareTo(BigDecimal)'(other) { return this.subtract(other).signum(); }
  'max(BigDecimal)'(other) { return this.compareTo(other) >= 0 ? this : other; }
  'min(BigDecimal)'(other) { return this.compareTo(other) <= 0 ? this : other; }
  'equals(Object)'(other) { return other instanceof BigDecimal && `${other}` == `${this}`; }
}
expose(BigDecimal, 'BigDecimal', 'Number');

MODES.forEach((name, number) => {
  RoundingMode[name] = new RoundingMode(number);
  BigDecimal['ROUND_' + name] = number;
});

Object.assign(ladle, {BigDecimal, RoundingMode});
