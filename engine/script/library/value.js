// The Value objects of compatibility mode. Most of their methods change them, and return them.

const {JavaObject, expose} = ladle;
const DATE_MASK = 'yyyy/MM/dd HH:mm:ss.SSS';
const SHORT_DATE = 'M/d/yy h:mm a';
// By Kettle's numbers for them.
const TYPES = [
  'None', 'Number', 'String', 'Date', 'Boolean', 'Integer', 'BigNumber', 'Serializable', 'Binary'
];
const MAX_PADDING = 16384;
const TAKE_VALUES =
    'lpad rpad replace substr leftstr rightstr startsWith mod power atan2'.split(' ');
const [HALF_UP, HALF_EVEN] = [4, 6];

const toLong = number => BigInt(String(ladle.Double.of(Math.round(number)).longValue()));
const toDate = millis => new ladle.JavaDate(Math.trunc(Number(millis)));
const wrap = whole => BigInt.asIntN(64, whole);

function attempt(work, fallback) {
  try {
    return work();
  } catch {
    return fallback;
  }
}

// How the data of each type reads as another. An Integer's is a BigInt.
const READERS = {
  String: {
    Number: data => attempt(() => ladle.readDouble(data), 0),
    Integer: data => BigInt(String(ladle.Const.toLong(ladle.Const.ltrim(data), 0))),
    BigNumber: data => data == '' ? null : new ladle.BigDecimal(data),
    Date: data => attempt(() => toDate(ladle.parseDate(data, DATE_MASK)), null),
    Boolean: data => /^(?:y|yes|true|1)$/i.test(data),
    Binary: data => Int8Array.from(data.split(''), unit => unit.charCodeAt(0)),
  },
  Number: {
    String: data => ladle.printDouble(data),
    Integer: toLong,
    BigNumber: data => ladle.BigDecimal.valueOf(data),
    Date: toDate,
    Boolean: data => data != 0,
  },
  Integer: {
    String,
    Number,
    BigNumber: data => new ladle.BigDecimal(data),
    Date: toDate,
    Boolean: data => data != 0,
  },
  BigNumber: {
    String,
    Number,
    Integer: data => wrap(data.truncate()),
    Date: data => toDate(data.truncate()),
    Boolean: data => data.truncate() != 0,
  },
  Date: {
    String: data => ladle.formatDate(data.getTime(), DATE_MASK),
    Number: data => data.getTime(),
    Integer: data => BigInt(data.getTime()),
    BigNumber: data => new ladle.BigDecimal(BigInt(data.getTime())),
    Boolean: () => false,
  },
  Boolean: {
    String: data => data ? 'Y' : 'N',
    Number,
    Integer: BigInt,
    BigNumber: data => new ladle.BigDecimal(BigInt(data)),
  },
  Binary: {String: data => ladle.decode(ladle.toBytes(data))},
};
// What null reads as, where that is not null.
const ZEROS = {
  Number: 0,
  Integer: 0n,
  Boolean: false
};
// From a plain value, or from Java's object in a row.
const UNBOXERS = {
  String,
  Number,
  Integer: whole => BigInt(String(whole)),
  Boolean: flag => flag == 1
};

// Its state is open to this module, which adds most of its methods from tables.
const STATE = Symbol();

class Value extends JavaObject {
  [STATE];
  constructor(name, type, data, length = -1, precision = -1) {
    super();
    this[STATE] = {name, type, data: data ?? ZEROS[type] ?? null, isNull: data == null};
    resize(this, length, precision);
  }
  static fromField({name, type, length, precision}, object) {
    const isNull = object === null || (type == 'String' && object == '');
    const data = isNull ? null : UNBOXERS[type]?.(object) ?? object;
    return new Value(name, type == 'Timestamp' ? 'Date' : type, data, length, precision);
  }
  // As a script would have it. A null number is 0.
  static readAs(value, type) {
    const data = read(value, type == 'Timestamp' ? 'Date' : type);
    return typeof data == 'bigint' ? ladle.LongNumber.fromResult(data) : data;
  }
  // Changes with its data.
  static stamp(value) { return value[STATE].isNull ? null : value[STATE].data; }

  'Clone()'() {
    const copy = new Value();
    copy[STATE] = {...this[STATE]};
    return copy;
  }
  'clone()'() { return this.Clone(); }
  'getName()'() { return this[STATE].name; }
  'setName(String?)'(name) { this[STATE].name = name; }
  'getType()'() { return TYPES.indexOf(this[STATE].type); }
  'getTypeDesc()'() { return this[STATE].type; }
  'setType(int)'(number) {
    if (!READERS[TYPES[number]]) ladle.lackForm(`Value.setType(${number})`);
    retype(this, TYPES[number]);
  }
  'getLength()'() { return this[STATE].length; }
  'getPrecision()'() { return this[STATE].precision; }
  'setLength(int)'(length) { resize(this, length, this.getPrecision()); }
  'setLength(int,int)'(length, precision) { resize(this, length, precision); }
  'setPrecision(int)'(precision) { resize(this, this.getLength(), precision); }
  'isNull()'() { return this[STATE].isNull; }
  'setNull()'() { this[STATE].isNull = true; }
  'setNull(boolean)'(isNull) { this[STATE].isNull = isNull; }
  // It asks whether it lacks a type.
  'isEmpty()'() { return false; }
  'isNumeric()'() { return ['Integer', 'Number', 'BigNumber'].includes(this[STATE].type); }
  'getStringLength()'() { return read(this, 'String')?.length ?? 0; }
  'getBytes()'() { return read(this, 'Binary'); }

  'setValue(Value)'(other) { Object.assign(this[STATE], other[STATE], {name: this[STATE].name}); }
  'setValue(String?)'(data) { put(this, 'String', data); }
  'setValue(double)'(data) { put(this, 'Number', data); }
  'setValue(long)'(data) { put(this, 'Integer', data); }
  'setValue(BigDecimal)'(data) { put(this, 'BigNumber', data); }
  'setValue(Date)'(data) { put(this, 'Date', data); }
  'setValue(boolean)'(data) { put(this, 'Boolean', data); }
  'setValue(Boolean)'(data) { put(this, 'Boolean', data.booleanValue()); }
  'setValue(byte[])'(data) { put(this, 'Binary', ladle.signed(data)); }
  'nvl(Value)'(other) {
    if (this.isNull()) this.setValue(other);
    return this;
  }
  'sysdate()'() { return put(this, 'Date', toDate(Date.now())); }
  'e()'() { return put(this, 'Number', Math.E); }
  'pi()'() { return put(this, 'Number', Math.PI); }

  'toString()'() { return print(this, true); }
  'toString(boolean)'(pads) { return print(this, pads); }
  'compare(Value)'(other) { return compare(this, other, true); }
  'compare(Value,boolean)'(other, ignoresCase) { return compare(this, other, ignoresCase); }
  'equals(Value)'(other) { return this.compare(other) == 0; }
  'isEqualTo(String?)'(other) { return this.getString().equalsIgnoreCase(other); }
  'isEqualTo(double)'(other) { return this.getNumber() == other; }
  'isEqualTo(BigDecimal)'(other) { return this.getBigNumber().equals(other); }
  'isEqualTo(Date)'(other) { return this.getDate() === other; }
}

function read(value, wanted) {
  const {type, data, isNull} = value[STATE];
  if (isNull || data === null) return ZEROS[wanted] ?? null;
  return type == wanted ? data : READERS[type]?.[wanted]?.(data) ?? ZEROS[wanted] ?? null;
}

// Only some types have a length or a precision.
function resize(value, length, precision) {
  const state = value[STATE];
  state.length = ['Date', 'Boolean'].includes(state.type) ? -1 : length;
  state.precision = {String: -1, Boolean: -1, Integer: 0}[state.type] ?? precision;
}

// A value of another type has no length yet.
function put(value, type, data) {
  const isSameType = value[STATE].type == type;
  Object.assign(value[STATE], {type, data, isNull: data === null});
  if (!isSameType) resize(value, -1, -1);
  return value;
}

function retype(value, type) {
  const {isNull} = value[STATE];
  resize(put(value, type, read(value, type)), -1, -1);
  value[STATE].isNull = isNull;
  return value;
}

// Kettle gives a number a place for its sign, and fills its length with zeros.
function printNumber(number, length, precision) {
  const sign = number >= 0 ? ' ' : '';
  if (length < 1) return ladle.formatNumber(number, ' 0.0########;-0.0########');
  if (precision < 0) return ladle.formatNumber(number, `${sign}${'0'.repeat(length)}.00`);
  const digits = [...'0'.repeat(length + 1)];
  if (precision <= length) digits[length - precision] = '.';
  return ladle.formatNumber(number, sign + digits.join(''));
}

function print(value, pads) {
  const {type, data, isNull, length, precision} = value[STATE];
  const width = Math.min(length, MAX_PADDING);
  if (type == 'String') return (read(value, type) ?? '').padEnd(pads ? width : 0);
  if (isNull) return type == 'Integer' || (type == 'Number' && pads) ? ''.padEnd(width) : '';
  if (type == 'Boolean') return String(data);
  if (type == 'Number' && pads) return printNumber(data, length, precision);
  if (type == 'Integer' && (pads || length < 1))
    return (data < 0 ? '-' : ' ') + String(data).replace('-', '').padStart(width, '0');
  return read(value, 'String');
}

function compare(value, other, ignoresCase) {
  const [isEmpty, otherIsEmpty] = [value, other].map(one => [null, ''].includes(Value.stamp(one)));
  if (isEmpty || otherIsEmpty) return otherIsEmpty - isEmpty;
  const {type} = value[STATE];
  if (type == 'String') {
    const [first, second] = [value, other].map(one => ladle.Const.rtrim(read(one, type)));
    return ignoresCase ? first.compareToIgnoreCase(second) : first.compareTo(second);
  }
  if (type == 'BigNumber') return read(value, type).compareTo(read(other, type));
  const common =
      type == 'Boolean' || type == other[STATE].type && type == 'Integer' ? type : 'Number';
  const [first, second] = [read(value, common), read(other, common)];
  return (first > second) - (first < second);
}

const add = methods => ladle.define(Value.prototype, methods);
const refuse = (name, value) =>
    ladle.refuseArgument(`Value.${name}`, `${value[STATE].name} ${value[STATE].type}`);

for (const type of Object.keys(READERS)) {
  add({[`is${type}()`]() { return this[STATE].type == type; }});
  if (type != 'Binary') add({[`get${type}()`]() { return read(this, type); }});
}

// Each change gets the value read as `from` and its arguments, and gives a `to`. Null stays null,
// and becomes of the type `nullTo`. Those in TAKE_VALUES also take Values as arguments.
function addChanges({from, to, nullTo, accepts = () => true}, changes) {
  for (const [signature, change] of Object.entries(changes)) {
    const [name, list] = signature.split(/[()]/), parameters = list.split(',');
    const work = function(...given) {
      if (this.isNull()) return nullTo ? retype(this, nullTo) : this;
      if (!accepts(this)) refuse(name, this);
      return put(this, to, change(read(this, from), ...given));
    };
    const unwrap = (other, i) => parameters[i].startsWith('String') ?
        read(other, 'String') :
        (parameters[i] == 'int' ? Math.trunc : Number)(read(other, 'Number'));
    add({[signature]: work});
    if (list != '' && TAKE_VALUES.includes(name)) {
      add({
        [`${name}(${parameters.map(() => 'Value')})`](
            ...given) { return work.apply(this, given.map(unwrap)); },
      });
    }
  }
}

// A method that does more after a change.
function follow(signature, afterwards) {
  const work = Value.prototype[signature];
  add({
    [signature](...given) {
      afterwards(work.apply(this, given), ...given);
      return this;
    },
  });
}

const isNumeric = value => value.isNumeric();
const isString = value => value.isString();
const isDate = value => value.isDate();

// Whole fillers are added, and then the side that got them is cut to the size.
function makeFiller(data, size, filler) {
  if (!filler) ladle.refuseArgument('Value.lpad', filler);
  return filler.repeat(Math.max(Math.trunc((size - data.length) / filler.length) + 1, 0));
}
const padLeft = (data, size, filler = ' ') =>
    (makeFiller(data, size, filler) + data).slice(size > 0 ? -size : 0);
const padRight = (data, size, filler = ' ') =>
    (data + makeFiller(data, size, filler)).slice(0, size > 0 ? size : undefined);
const cut = (data, start, end = -1) =>
    start < 0 ? data : String(ladle.text(data).substring(start, end < 0 ? data.length : end));

addChanges({from: 'String', to: 'String', nullTo: 'String'}, {
  'upper()': data => data.toUpperCase(),
  'lower()': data => data.toLowerCase(),
  'trim()': data => ladle.trim(data),
  'ltrim()': data => String(ladle.Const.ltrim(data)),
  'rtrim()': data => String(ladle.Const.rtrim(data)),
  'lpad(int)': padLeft,
  'lpad(int,String)': padLeft,
  'rpad(int)': padRight,
  'rpad(int,String)': padRight,
  'substr(int)': cut,
  'substr(int,int)': cut,
  'leftstr(int)': (data, size) =>
      data == '' ? null : String(ladle.text(data).substring(0, Math.min(size, data.length))),
  'rightstr(int)': (data, size) => data == '' ? null : cut(data, Math.max(data.length - size, 0)),
});
for (const name of ['lpad', 'rpad']) {
  for (const list of ['int', 'int,String', 'Value', 'Value,Value'])
    follow(`${name}(${list})`, (value, size) => value.setLength(size.getNumber?.() ?? size));
}
// These two trim a number as it prints.
for (const signature of ['ltrim()', 'rtrim()']) {
  const work = Value.prototype[signature];
  add({
    [signature]() {
      return work.call(this.isNull() || this.isString() ? this : put(this, 'String', String(this)));
    },
  });
}
addChanges({from: 'String', to: 'String'}, {
  'initcap()': data => ladle.initCap(data),
  'replace(String?,String?)': (...given) => ladle.Const.replace(...given)?.valueOf() ?? null,
});
addChanges(
    {from: 'String', to: 'Boolean', nullTo: 'Boolean'},
    {'startsWith(String?)': (data, part) => part === null ? null : data.startsWith(part)});
addChanges({from: 'String', to: 'Number', accepts: isString}, {'length()': data => data.length});
follow('length()', value => value.isNull() && put(value, 'Integer', 0n));

addChanges({from: 'Number', to: 'Number', accepts: isNumeric}, {
  ...Object.fromEntries('acos asin atan ceil cos exp floor log sin sqrt tan'.split(' ').map(
      name => [`${name}()`, Math[name]])),
  'atan2(double)': Math.atan2,
  'power(double)': Math.pow,
  'mod(double)': (data, divisor) => data - divisor * Math.floor(data / divisor),
  'round()': data => Number(toLong(data)),
});

// A currency symbol counts only where the mask asks for one.
const checkMask = (mask, currency) =>
    currency && mask?.includes('¤') ? ladle.lackForm(`${mask} (${currency})`) : mask || null;
const formatNumber = (data, mask, decimal, grouping, currency) =>
    ladle.formatNumber(data, checkMask(mask, currency), decimal?.[0] ?? '.', grouping?.[0] ?? ',');
const parseNumber = (data, mask, decimal, grouping, currency) =>
    ladle.parseNumber(data, checkMask(mask, currency), decimal?.[0] ?? '.', grouping?.[0] ?? ',');
for (const list
         of ['', 'String?', 'String?,String?', 'String?,String?,String?',
             'String?,String?,String?,String?']) {
  addChanges(
      {
        from: 'Number',
        to: 'String',
        nullTo: 'String',
        accepts: value => value.isNumber() || value.isInteger()
      },
      {[`num2str(${list})`]: formatNumber});
  addChanges(
      {from: 'String', to: 'Number', nullTo: 'String', accepts: isString},
      {[`str2num(${list})`]: parseNumber});
}

const changeCalendar = change => (date, ...given) => {
  const calendar = ladle.Calendar.at(date);
  change(calendar, ...given.map(Number));
  return calendar.getTime();
};
const formatDate = (date, mask) => ladle.formatDate(date.getTime(), mask ?? SHORT_DATE);
const parseDate = (data, mask) => toDate(ladle.parseDate(data, mask ?? SHORT_DATE));

addChanges({from: 'Date', to: 'Date', accepts: isDate}, {
  'add_days(long)': changeCalendar((calendar, days) => calendar.add(calendar.DATE, days)),
  'add_months(int)': changeCalendar((calendar, months) => calendar.add(calendar.MONTH, months)),
  'first_day()': changeCalendar(calendar => calendar.set(calendar.DATE, 1)),
  'last_day()': changeCalendar(
      calendar => calendar.set(calendar.DATE, calendar.getActualMaximum(calendar.DATE))),
});
addChanges({from: 'Date', to: 'String', nullTo: 'String', accepts: isDate}, {
  'dat2str()': formatDate,
  'dat2str(String?)': formatDate,
  'dat2str(String?,String?)': formatDate
});
addChanges(
    {from: 'String', to: 'Date', nullTo: 'Date'},
    {'str2dat(String?)': parseDate, 'str2dat(String?,String?)': parseDate});
addChanges(
    {from: 'Integer', to: 'Integer', nullTo: 'Integer', accepts: isDate},
    {'dat2num()': data => data});
addChanges(
    {from: 'Integer', to: 'Date', nullTo: 'Date', accepts: isNumeric}, {'num2dat()': toDate});

// These depend on the type, and keep it. Null stays null.
function addTyped(signature, changes) {
  add({
    [signature](...given) {
      if (this.isNull()) return this;
      const {type, data} = this[STATE];
      const result = (changes[type] ?? refuse(signature, this))(data, ...given);
      return put(this, typeof result == 'number' ? 'Number' : type, result);
    },
  });
}

const roundDouble = (data, decimals) =>
    ladle.BigDecimal.valueOf(Number(data)).setScale(decimals, HALF_EVEN).doubleValue();
// Kettle leaves a BigNumber as it is, and a Date too if it is given a level.
const TRUNCATIONS = {
  Integer: data => data,
  BigNumber: data => data,
  Number: (data, decimals = 0) => Math.floor(data * 10 ** decimals) / 10 ** decimals,
  Date: (data, level) => level === undefined ? ladle.functions.truncDate(data, 3) : data,
};
addTyped(
    'abs()',
    {Number: Math.abs, Integer: data => data < 0 ? -data : data, BigNumber: data => data.abs()});
addTyped('sign()', {Number: Math.sign, Integer: data => BigInt(Math.sign(Number(data)))});
addTyped('round(int)', {
  Number: roundDouble,
  Integer: roundDouble,
  BigNumber: (data, decimals) => data.setScale(decimals, HALF_EVEN),
});
addTyped('trunc()', TRUNCATIONS);
addTyped('trunc(int)', TRUNCATIONS);

// The other operand is read as the type of this one.
function calculate(name, value, other, operations) {
  const {type} = value[STATE];
  const operate = operations[type] ?? refuse(name, value);
  const result = operate(read(value, type), read(other, type));
  return put(value, type, type == 'Integer' ? wrap(result) : result);
}

function dropZeroDecimals(number) {
  const whole = new ladle.BigDecimal(number.truncate());
  return whole.compareTo(number) == 0 ? whole : number;
}

function setNull(value) {
  value.setNull();
  return value;
}

const ARITHMETIC = {
  // Null counts as 0, and as the word in a String.
  plus(value, other) {
    const sum = (first, second) => first + second;
    if (value.isDate()) return value;
    return calculate('plus', value, other, {
      Number: sum,
      Integer: sum,
      BigNumber: (first, second) => first.add(second),
      Boolean: (first, second) => first || second,
      String: (first, second) => `${first}${second}`,
    });
  },
  minus(value, other) {
    const difference = (first, second) => first - second, wasNull = value.isNull();
    calculate('minus', value, other, {
      Number: difference,
      Integer: difference,
      BigNumber: (first, second) => first.subtract(second),
    });
    return wasNull ? setNull(value) : value;
  },
  divide(value, other) {
    const quotient = (first, second) => first / second;
    if (value.isNull() || other.isNull()) return setNull(value);
    return calculate('divide', value, other, {
      Number: quotient,
      Integer: quotient,
      BigNumber: (first, second) => first.divide(second, HALF_UP),
    });
  },
  // The wider type wins, and a number repeats a String.
  multiply(value, other) {
    if (value.isNull() || other.isNull()) return setNull(value);
    const both = [value, other], written = both.find(isString), count = both.find(isNumeric);
    if (written && count) {
      const times = Number(read(count, 'Integer'));
      return put(value, 'String', read(written, 'String').repeat(times < 0 ? 1 : times));
    }
    const type = ['BigNumber', 'Number', 'Integer'].find(
                     wide => both.some(one => one[STATE].type == wide)) ??
        refuse('multiply', value);
    const [first, second] = both.map(one => read(one, type));
    if (type == 'BigNumber') return put(value, type, dropZeroDecimals(first.multiply(second)));
    return put(value, type, type == 'Integer' ? wrap(first * second) : first * second);
  },
};
for (const [name, work] of Object.entries(ARITHMETIC)) {
  add({
    [`${name}(Value)`](other) { return work(this, other); },
    [`${name}(double)`](other) { return work(this, new Value(null, 'Number', other)); },
    [`${name}(long)`](other) { return work(this, new Value(null, 'Integer', other)); },
    [`${name}(BigDecimal)`](other) { return work(this, new Value(null, 'BigNumber', other)); },
  });
}

for (const [name, [type, operate]] of Object.entries({
       and: ['Integer', (first, second) => first & second],
       or: ['Integer', (first, second) => first | second],
       xor: ['Integer', (first, second) => first ^ second],
       bool_and: ['Boolean', (first, second) => first && second],
       bool_or: ['Boolean', (first, second) => first || second],
       bool_xor: ['Boolean', (first, second) => first != second],
     })) {
  add({
    [`${name}(Value)`](
        other) { return put(this, type, operate(read(this, type), read(other, type))); }
  });
}
for (const [name, signs] of Object.entries({
       equal: [0],
       different: [-1, 1],
       greater: [1],
       greater_equal: [0, 1],
       smaller: [-1],
       smaller_equal: [-1, 0],
     })) {
  add({
    [`${name}(Value)`](
        other) { return put(this, 'Boolean', signs.includes(Math.sign(this.compare(other)))); },
  });
}
expose(Value, 'Value');

// The `row` of compatibility mode. `getValue` gives the Value at an index.
class Row extends JavaObject {
  #meta;
  #getValue;
  constructor(meta, getValue) {
    super();
    [this.#meta, this.#getValue] = [meta, getValue];
  }
  'size()'() { return this.#meta.size(); }
  'getValue(int)'(index) {
    return index >= 0 && index < this.size() ? this.#getValue(index) :
                                               ladle.refuseArgument('getValue', index);
  }
  'getFieldNames()'() { return this.#meta.getFieldNames(); }
  'searchValueIndex(String?)'(name) { return this.#meta.indexOfValue(name); }
  'searchValue(String?)'(name) {
    const index = this.searchValueIndex(name);
    return index < 0 ? null : this.#getValue(index);
  }
  'toString()'() {
    const describe = (name, index) => `${name}=${this.#getValue(index).toString(false)}`;
    return `[${this.getFieldNames().map(describe).join(', ')}]`;
  }
}
for (const [type, parameter] of Object.entries({
       String: 'String?',
       Integer: 'long',
       Number: 'double',
       Boolean: 'boolean',
       Date: 'Date?'
     })) {
  Row.prototype[`get${type}(String?,${parameter})`] = function(name, fallback) {
    const value = this.searchValue(name);
    return value ? read(value, type) : fallback;
  };
}
expose(Row, 'Row');

Object.assign(ladle, {Value, Row});
