// The Value objects of compatibility mode. Most of their methods change them, and return them.

const {text, JavaDate, Calendar} = ladle;
const DATE_MASK = 'yyyy/MM/dd HH:mm:ss.SSS';
const unwrap = value => value instanceof Value ? value.value : value?.valueOf();

function findType(value) {
  if (value instanceof JavaDate || value instanceof Date) return 'Date';
  return {number: 'Number', boolean: 'Boolean'}[typeof value?.valueOf()] ?? 'String';
}

class Value {
  constructor(field, value) {
    const type = field.typeDesc == 'Timestamp' ? 'Date' : field.typeDesc;
    Object.assign(
        this, {name: field.name, type, size: field.length, precision: field.precision, value});
  }
  become(type, value) { return Object.assign(this, {type, value}); }
  Clone() { return Object.assign(new Value(this), this); }
  clone() { return this.Clone(); }

  getName() { return text(this.name); }
  getTypeDesc() { return text(this.type); }
  getLength() { return this.size; }
  getPrecision() { return this.precision; }
  setName(name) { this.name = String(name); }
  setLength(size, precision = this.precision) { Object.assign(this, {size, precision}); }
  isNull() { return this.value == null; }
  isEmpty() { return this.value == null || this.value === ''; }
  isNumeric() { return ['Integer', 'Number', 'BigNumber'].includes(this.type); }
  setNull(isNull = true) { this.value = isNull ? null : this.value; }
  setValue(value) {
    const type = value instanceof Value ? value.type : findType(value);
    this.become(
        type,
        type == 'Date' && !(value instanceof Value) ? new JavaDate(value.getTime()) :
                                                      unwrap(value));
  }

  getString() {
    switch (this.type) {
      case 'Integer':
        return text(this.getInteger());
      case 'Number':
        return text(ladle.printDouble(this.getNumber()));
      case 'Boolean':
        return text(this.value ? 'Y' : 'N');
      default:
        return this.getText();
    }
  }
  // Without a mask, in the default format of its type.
  getText(mask) {
    if (this.value == null) return null;
    if (this.type == 'Number' || (mask && this.isNumeric()))
      return text(ladle.formatNumber(this.value, mask ?? '####0.0#########'));
    return text(
        this.type == 'Date'        ? ladle.formatDate(this.value.getTime(), mask ?? DATE_MASK) :
            this.type == 'Boolean' ? 'NY'[+this.value] :
                                     this.value);
  }
  getNumber() { return this.type == 'Date' ? this.value?.getTime() ?? 0 : Number(this.value) || 0; }
  getBigNumber() { return this.value == null ? null : this.getNumber(); }
  getInteger() {
    return this.type == 'String' && !/^[-+]?\d+$/.test(this.value) ? 0 :
                                                                     Math.round(this.getNumber());
  }
  getBoolean() {
    return this.type == 'String' ? /^(?:y|yes|true|1)$/i.test(this.value) : this.getNumber() != 0;
  }
  getDate() {
    if (this.value == null) return null;
    return new JavaDate(
        this.type == 'String' ? ladle.parseDate(this.value, DATE_MASK) : this.getNumber());
  }
  // As the type of a field wants it.
  getAs(type) {
    return this.value == null || type == 'Binary' ?
        this.value :
        this[type == 'Timestamp' ? 'getDate' : 'get' + type]();
  }

  // Kettle pads it, and gives a number a place for its sign.
  toString() {
    if (!this.isNumeric() || this.value == null)
      return String(this.type == 'Boolean' ? this.value ?? '' : this.getText() ?? '')
          .padEnd(this.type == 'String' ? this.size : 0);
    const decimals = this.type == 'Integer' ?
        '' :
        '.' + (this.size > 0 ? '0'.repeat(Math.max(this.precision, 0)) : '0########');
    const digits = '0'.repeat(Math.max(this.size - Math.max(decimals.length - 1, 0), 1)) + decimals;
    return ladle.formatNumber(this.value, ` ${digits};-${digits}`);
  }
  compare(other) {
    const [a, b] = [this.value, unwrap(other)].map(
        value => value?.getTime?.() ?? value?.toLowerCase?.() ?? value);
    return a == null || b == null ? (a != null) - (b != null) : (a > b) - (a < b);
  }
  equals(other) { return this.compare(other) == 0; }
  isEqualTo(other) { return this.equals(other); }
  nvl(other) {
    if (this.value == null) this.setValue(other);
    return this;
  }
  sysdate() { return this.become('Date', new JavaDate()); }
  length() { return this.become('Integer', String(this.getString() ?? '').length); }
}

for (const type of ['String', 'Integer', 'Number', 'BigNumber', 'Date', 'Boolean'])
  Value.prototype['is' + type] = function() { return this.type == type; };

// Each change gets the value as `from` and its arguments plain, and gives a `to`. Null stays null.
function addChanges(from, to, changes) {
  for (const [name, change] of Object.entries(changes)) {
    Value.prototype[name] = function(...given) {
      const value = this.getAs(from);
      const result = value == null ? null : change(value.valueOf(), ...given.map(unwrap));
      const type = to ?? (this.isNumeric() ? this.type : 'Number');
      return this.become(type, type == 'Integer' && result != null ? Math.trunc(result) : result);
    };
  }
}

const changeCalendar = change => (date, ...given) => {
  const calendar = Calendar.at(date);
  change(calendar, ...given);
  return calendar.getTime();
};
const roundTo = (round, value, decimals = 0) => round(value * 10 ** decimals) / 10 ** decimals;

addChanges('String', 'String', {
  upper: value => value.toUpperCase(),
  lower: value => value.toLowerCase(),
  initcap: value => ladle.initCap(value),
  trim: value => ladle.trim(value),
  ltrim: value => value.replace(/^ +/, ''),
  rtrim: value => value.replace(/ +$/, ''),
  lpad: (value, size, filler = ' ') => value.padStart(size, filler).slice(0, size),
  rpad: (value, size, filler = ' ') => value.padEnd(size, filler).slice(0, size),
  replace: (value, part, other) => value.replaceAll(part, () => other),
  substr: (value, start, end = -1) => value.slice(start, end < 0 ? undefined : end),
  leftstr: (value, size) => value.slice(0, size),
  rightstr: (value, size) => value.slice(Math.max(value.length - size, 0)),
});
addChanges('Number', null, {
  abs: Math.abs,
  ceil: Math.ceil,
  floor: Math.floor,
  sign: Math.sign,
  round: (value, decimals) => roundTo(Math.round, value, decimals),
  trunc: (value, decimals) => roundTo(Math.floor, value, decimals),
  plus: (value, other) => value + other,
  minus: (value, other) => value - other,
  multiply: (value, other) => value * other,
  divide: (value, other) => value / other,
  mod: (value, other) => value % other,
});
addChanges('Number', 'Number', {
  sqrt: Math.sqrt,
  power: Math.pow,
  exp: Math.exp,
  log: Math.log,
  sin: Math.sin,
  cos: Math.cos,
  tan: Math.tan,
  asin: Math.asin,
  acos: Math.acos,
  atan: Math.atan,
  atan2: Math.atan2,
});
addChanges('Date', 'Date', {
  add_days: changeCalendar((calendar, days) => calendar.add(Calendar.DATE, days)),
  add_months: changeCalendar((calendar, months) => calendar.add(Calendar.MONTH, months)),
  first_day: changeCalendar(calendar => calendar.set(Calendar.DATE, 1)),
  last_day: changeCalendar(
      calendar => calendar.set(Calendar.DATE, calendar.getActualMaximum(Calendar.DATE))),
});
addChanges(
    'Date', 'String',
    {dat2str: (date, mask = 'M/d/yy h:mm a') => ladle.formatDate(date.getTime(), mask)});
addChanges('Date', 'Integer', {dat2num: date => date.getTime()});
addChanges('Number', 'Date', {num2dat: millis => new JavaDate(millis)});
addChanges('Number', 'String', {num2str: (...given) => ladle.formatNumber(...given)});
addChanges('String', 'Number', {str2num: (...given) => ladle.parseNumber(...given)});
addChanges(
    'String', 'Date',
    {str2dat: (value, mask = 'M/d/yy h:mm a') => new JavaDate(ladle.parseDate(value, mask))});

// These also take what is no number.
const {plus, trunc} = Value.prototype;
Value.prototype.plus = function(other) {
  return this.isString() ? this.become('String', (this.value ?? '') + (unwrap(other) ?? '')) :
                           plus.call(this, other);
};
Value.prototype.trunc = function(level) {
  return this.isDate() ? this.become('Date', ladle.functions.truncDate(this.value, level ?? 3)) :
                         trunc.call(this, level);
};

ladle.Value = Value;
