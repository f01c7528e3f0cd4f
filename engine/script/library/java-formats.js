// Java's formats of dates and numbers, on the engine's masks.

const {JavaObject, expose, exposeStatics, isJava, Locale} = ladle;
const STYLES = {
  FULL: 0,
  LONG: 1,
  MEDIUM: 2,
  DEFAULT: 2,
  SHORT: 3
};
const {MEDIUM, SHORT} = STYLES;

let lastDatePattern = null;

class SimpleDateFormat extends JavaObject {
  #pattern;
  #locale;
  #zone = null;
  #isLenient = true;
  constructor(pattern, locale = null) {
    super();
    this.#locale = locale;
    this.applyPattern(pattern);
  }
  static 'new()'() { return DateFormat.getInstance(); }
  static 'new(String)'(pattern) { return new SimpleDateFormat(pattern); }
  static 'new(String,Locale)'(pattern, locale) { return new SimpleDateFormat(pattern, locale); }

  #format(millis) { return ladle.formatDate(millis, this.#pattern, this.#locale, this.#zone); }
  'applyPattern(String)'(pattern) {
    // This fails if the pattern is wrong. Many scripts make the same format for each row.
    if (pattern != lastDatePattern) ladle.formatDate(0, pattern, this.#locale, this.#zone);
    this.#pattern = lastDatePattern = pattern;
  }
  'toPattern()'() { return this.#pattern; }
  'getTimeZone()'() { return new ladle.TimeZone(this.#zone); }
  'setTimeZone(TimeZone)'(zone) { this.#zone = ladle.TimeZone.nameOf(zone); }
  'isLenient()'() { return this.#isLenient; }
  'setLenient(boolean)'(isLenient) { this.#isLenient = isLenient; }
  'format(Date)'(date) { return this.#format(date.getTime()); }
  'format(Object)'(millis) {
    if (!isJava(millis, 'Number')) ladle.refuseValue(millis, 'Date');
    return this.#format(millis.longValue());
  }
  'parse(String)'(written) {
    const strict = this.#isLenient ? null : 'strict';
    return new ladle.JavaDate(
        ladle.parseDate(written, this.#pattern, this.#locale, this.#zone, strict));
  }
  'parseObject(String)'(written) { return this.parse(written); }
}

const inStyle = (dateStyle, timeStyle, locale = Locale.getDefault()) =>
    new SimpleDateFormat(ladle.findDatePattern(locale, dateStyle, timeStyle), locale);

const DateFormat = {
  ...STYLES,
  'getInstance()': () => inStyle(SHORT, SHORT),
  'getDateInstance()': () => inStyle(MEDIUM, null),
  'getDateInstance(int)': style => inStyle(style, null),
  'getDateInstance(int,Locale)': (style, locale) => inStyle(style, null, locale),
  'getTimeInstance()': () => inStyle(null, MEDIUM),
  'getTimeInstance(int)': style => inStyle(null, style),
  'getTimeInstance(int,Locale)': (style, locale) => inStyle(null, style, locale),
  'getDateTimeInstance()': () => inStyle(MEDIUM, MEDIUM),
  'getDateTimeInstance(int,int)': inStyle,
  'getDateTimeInstance(int,int,Locale)': inStyle,
};
expose(Object.assign(SimpleDateFormat, DateFormat), 'SimpleDateFormat');
Object.assign(SimpleDateFormat.prototype, STYLES);

class DecimalFormatSymbols extends JavaObject {
  #decimal;
  #grouping;
  constructor([decimal, grouping] = '.,') {
    super();
    [this.#decimal, this.#grouping] = [decimal, grouping];
  }
  static listOf(symbols) { return [symbols.#decimal, symbols.#grouping]; }
  static 'new()'() { return new DecimalFormatSymbols(); }
  static 'new(Locale)'(locale) { return new DecimalFormatSymbols(ladle.findSymbols(locale)); }
  static 'getInstance()'() { return DecimalFormatSymbols.new(); }
  static 'getInstance(Locale)'(locale) { return DecimalFormatSymbols.new(locale); }

  'getDecimalSeparator()'() { return this.#decimal.charCodeAt(0); }
  'setDecimalSeparator(char)'(code) { this.#decimal = String.fromCharCode(code); }
  'getGroupingSeparator()'() { return this.#grouping.charCodeAt(0); }
  'setGroupingSeparator(char)'(code) { this.#grouping = String.fromCharCode(code); }
}
expose(DecimalFormatSymbols, 'DecimalFormatSymbols');

const GENERAL = '#,##0.###';
// As many as a double can have.
const MAX_DIGITS = 340;

// The counts of digits in a pattern, and the texts around them.
function readDigits(pattern) {
  const [, prefix, whole, fraction = '', suffix] =
      /^((?:'[^']*'|[^#0,.'])*)([#0,]*)(?:\.([#0]*))?([^]*)$/.exec(pattern);
  if (suffix.startsWith('E')) ladle.lackForm(`DecimalFormat (${pattern})`);
  const countZeros = part => part.replace(/[^0]/g, '').length;
  return {
    prefix,
    suffix,
    group: /,([#0]*)$/.exec(whole)?.[1].length ?? 0,
    minWhole: countZeros(whole),
    minDecimals: countZeros(fraction),
    maxDecimals: fraction.length,
  };
}

function writeDigits({prefix, suffix, group, minWhole, minDecimals, maxDecimals}) {
  let whole = '0'.repeat(minWhole).padStart(group + 1, '#');
  if (group > 0) whole = `${whole.slice(0, -group)},${whole.slice(-group)}`;
  const fraction = '0'.repeat(minDecimals).padEnd(maxDecimals, '#');
  return `${prefix}${whole}${fraction && '.'}${fraction}${suffix}`;
}

const clamp = count => Math.min(Math.max(count, 0), MAX_DIGITS);

class DecimalFormat extends JavaObject {
  #pattern;
  #symbols = ['.', ','];
  #rounding = null;
  constructor(pattern, symbols) {
    super();
    if (symbols) this.setDecimalFormatSymbols(symbols);
    this.applyPattern(pattern);
  }
  static 'new()'() { return new DecimalFormat(GENERAL); }
  static 'new(String)'(pattern) { return new DecimalFormat(pattern); }
  static 'new(String,DecimalFormatSymbols)'(...given) { return new DecimalFormat(...given); }

  #change(changes) { this.#pattern = writeDigits({...readDigits(this.#pattern), ...changes}); }
  #formatExactly(number) {
    if (this.#rounding) {
      const {prefix, suffix, maxDecimals} = readDigits(this.#pattern);
      const shift = (prefix + suffix).includes('%') ? 2 : 0;
      const isNegative = number.signum() < 0;
      number = number.setScale(maxDecimals + shift, this.#rounding);
      if (isNegative && number.signum() == 0)
        return ladle.formatNumber(-0, this.#pattern, ...this.#symbols);
    }
    return ladle.formatDecimal(number, this.#pattern, ...this.#symbols);
  }
  'applyPattern(String)'(pattern) {
    // This fails if the pattern is wrong.
    ladle.formatNumber(0, pattern, ...this.#symbols);
    this.#pattern = pattern;
  }
  'toPattern()'() { return writeDigits(readDigits(this.#pattern)); }
  'getDecimalFormatSymbols()'() { return new DecimalFormatSymbols(this.#symbols); }
  'setDecimalFormatSymbols(DecimalFormatSymbols)'(symbols) {
    this.#symbols = DecimalFormatSymbols.listOf(symbols);
  }
  'setRoundingMode(RoundingMode)'(mode) { this.#rounding = mode == 'HALF_EVEN' ? null : mode; }
  'getMaximumFractionDigits()'() { return readDigits(this.#pattern).maxDecimals; }
  'getMinimumFractionDigits()'() { return readDigits(this.#pattern).minDecimals; }
  'setMaximumFractionDigits(int)'(count) {
    const maxDecimals = clamp(count);
    this.#change(
        {maxDecimals, minDecimals: Math.min(this.getMinimumFractionDigits(), maxDecimals)});
  }
  'setMinimumFractionDigits(int)'(count) { this.#change({minDecimals: clamp(count)}); }
  'setMinimumIntegerDigits(int)'(count) { this.#change({minWhole: clamp(count)}); }
  'setGroupingSize(int)'(size) {
    if (readDigits(this.#pattern).group > 0)
      this.#change({group: clamp(size)});
    else
      ladle.lackForm(`DecimalFormat.setGroupingSize (${this.#pattern})`);
  }
  'setGroupingUsed(boolean)'(isUsed) {
    if (!isUsed)
      this.#change({group: 0});
    else if (readDigits(this.#pattern).group == 0)
      ladle.lackForm(`DecimalFormat.setGroupingUsed(true) (${this.#pattern})`);
  }
  'format(double)'(number) {
    if (!this.#rounding || !Number.isFinite(number))
      return ladle.formatNumber(number, this.#pattern, ...this.#symbols);
    // Digits that fit are kept, whatever the double has after them.
    const shortest = ladle.BigDecimal.valueOf(number);
    const fits = shortest.scale() <= this.getMaximumFractionDigits();
    return this.#formatExactly(fits ? shortest : ladle.BigDecimal.new(number));
  }
  'format(long)'(whole) { return this.#formatExactly(new ladle.BigDecimal(whole)); }
  'format(Object)'(number) {
    if (isJava(number, 'Double') || number?.constructor === Number) return this.format(+number);
    if (!isJava(number, 'Number') && !ladle.isNumber(number)) ladle.refuseValue(number, 'Number');
    return this.#formatExactly(new ladle.BigDecimal(String(number)));
  }
  // A Long if it can be one, and else a Double.
  'parse(String)'(written) {
    const number = ladle.parseNumber(written, this.#pattern, ...this.#symbols);
    if (!Number.isInteger(number) || Object.is(number, -0) || Math.abs(number) >= 2 ** 63)
      return ladle.Double.of(number);
    if (Number.isSafeInteger(number)) return ladle.Long.of(number);
    const exact = ladle.parseDecimal(written, this.#pattern, ...this.#symbols);
    return ladle.Long.of(new ladle.BigDecimal(exact).truncate());
  }
  'parseObject(String)'(written) { return this.parse(written); }
}

const inLocale = locale => new DecimalFormat(GENERAL, DecimalFormatSymbols.new(locale));
const NumberFormat = {
  'getInstance()': () => DecimalFormat.new(),
  'getInstance(Locale)': inLocale,
  'getPercentInstance()': () => new DecimalFormat('#,##0%'),
  'getNumberInstance()': () => DecimalFormat.new(),
  'getNumberInstance(Locale)': inLocale,
};
expose(Object.assign(DecimalFormat, NumberFormat), 'DecimalFormat');

Object.assign(ladle, {
  DateFormat: exposeStatics(DateFormat, 'DateFormat'),
  SimpleDateFormat,
  NumberFormat: exposeStatics(NumberFormat, 'NumberFormat'),
  DecimalFormat,
  DecimalFormatSymbols,
});
